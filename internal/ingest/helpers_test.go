package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/etlgen/etlgen/generator/model"
)

// source loads a source from its settings and its columns: names of text columns, or inline tables.
func source(t testing.TB, settings string, columns ...string) *model.Table {
	t.Helper()
	declared := slices.Clone(columns)
	for i, c := range columns {
		if !strings.HasPrefix(c, "{") {
			declared[i] = fmt.Sprintf(`{ name = %q, type = "nvarchar(50)" }`, c)
		}
	}
	text := fmt.Sprintf("[source.S]\ndelivery = \"full\"\nkey = [%q]\n%s\ncolumns = [%s]\n",
		strings.Split(declared[0], `"`)[1], settings, strings.Join(declared, ", "))
	project, err := model.Load(fstest.MapFS{"s.toml": {Data: []byte(text)}}, "")
	if err != nil {
		t.Fatal(err)
	}
	return project.Source("S")
}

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
