package laws

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// view is a query whose rows the laws compare. It has no job numbers and no values of surrogate keys.
type view struct{ name, query string }

// state is the rows of all views, sorted, each after its view's name.
type state []string

// clockTime matches a time of the test itself, in this year or the next. Files are dated long before.
var clockTime = regexp.MustCompile(fmt.Sprintf(`(%d|%d)-\d\d-\d\d [\d:.]+`, time.Now().UTC().Year(), time.Now().UTC().Year()+1))

func (s *site) state() state {
	s.t.Helper()
	var batch strings.Builder
	for _, v := range s.project.views {
		fmt.Fprintf(&batch, "SELECT '%s', %s;\n", v.name, strings.TrimPrefix(v.query, "SELECT "))
	}
	rows := s.Lines(s.t, batch.String())
	for i, row := range rows {
		rows[i] = strings.ReplaceAll(clockTime.ReplaceAllString(row, "now"), " 00:00:00|", "|")
	}
	slices.Sort(rows)
	return rows
}

// without returns the rows that other lacks, or has less often.
func (s state) without(other state) (rest state) {
	count := map[string]int{}
	for _, row := range other {
		count[row]++
	}
	for _, row := range s {
		if count[row]--; count[row] < 0 {
			rest = append(rest, row)
		}
	}
	return rest
}

func (s state) alsoIn(other state) state { return s.without(s.without(other)) }

// of returns the rows of the views whose names start with prefix.
func (s state) of(prefix string) state {
	return slices.DeleteFunc(slices.Clone(s), func(row string) bool { return !strings.HasPrefix(row, prefix) })
}

// expectEqual fails the test unless two states are equal.
func expectEqual(t *testing.T, what string, want, got state) {
	t.Helper()
	if slices.Equal(want, got) {
		return
	}
	var lines []string
	for _, row := range want.without(got) {
		lines = append(lines, row+"  <- missing")
	}
	for _, row := range got.without(want) {
		lines = append(lines, row+"  <- extra")
	}
	slices.Sort(lines)
	t.Errorf("%s, %d rows differ:\n%s", what, len(lines), strings.Join(lines[:min(len(lines), 80)], "\n"))
}
