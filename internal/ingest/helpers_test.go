package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/generator/model"
)

// read spells each row as "line: a|b", followed by its faults, and an error as the last line.
func read(table *model.Table, content string, delta bool) []string {
	var lines []string
	_, err := ReadRows(strings.NewReader(content), "in.csv", table, delta, func(row Row) error {
		var values []string
		for _, v := range row.Values {
			if !v.Valid {
				v.String = "NULL"
			}
			values = append(values, v.String)
		}
		line := fmt.Sprintf("%d: %s", row.Number, strings.Join(values, "|"))
		for _, f := range row.Faults {
			if f.Column == "" {
				line = fmt.Sprintf("%d: malformed %s", row.Number, f.Value)
			} else {
				line += " !" + f.Column
			}
		}
		lines = append(lines, line)
		return nil
	})
	if err != nil {
		lines = append(lines, "error: "+err.Error())
	}
	return lines
}

// expect compares lines. A wanted error need only be a part of the message.
func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	matches := func(got, want string) bool {
		part, isError := strings.CutPrefix(want, "error: ")
		return got == want || isError && strings.HasPrefix(got, "error: ") && strings.Contains(got, part)
	}
	if !slices.EqualFunc(got, want, matches) {
		t.Errorf("got  %.300q\nwant %.300q", got, want)
	}
}
