package errorlog

import (
	"io"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/terminal"
)

// shownLength is how many characters of a value the terminal shows.
const shownLength = 40

// WriteGroups prints a line for each group.
func WriteGroups(w io.Writer, groups []Group) error {
	lines := [][]string{{"TABLE", "RULE", "COLUMN", "COUNT", "SAMPLES", "MESSAGE"}}
	for _, g := range groups {
		samples := slice.Map(g.Samples, func(sample string) string { return quote(sample, shownLength/len(g.Samples)+10) })
		lines = append(lines, []string{g.Table, withSeverity(g.Rule, g.Severity), g.Column, strconv.Itoa(g.Count),
			strings.Join(samples, ", "), g.Message})
	}
	return terminal.WriteGrid(w, lines)
}

// WriteViolations prints a line for each violation.
func WriteViolations(w io.Writer, violations []Violation) error {
	lines := [][]string{{"TABLE", "JOB", "ROW", "KEY", "RULE", "COLUMN", "VALUE", "MESSAGE"}}
	for _, v := range violations {
		place, value := v.File, ""
		if v.RowNumber != 0 {
			place = strings.TrimPrefix(place+":"+strconv.Itoa(v.RowNumber), ":")
		}
		if v.Value != nil {
			value = quote(*v.Value, shownLength)
		}
		if v.IsWaiting {
			v.Message += " The row waits for its parent."
		}
		lines = append(lines, []string{v.Table, strconv.FormatInt(v.Job, 10), place, terminal.Shorten(v.Key, shownLength),
			withSeverity(v.Rule, v.Severity), v.Column, value, v.Message})
	}
	return terminal.WriteGrid(w, lines)
}

func withSeverity(text, severity string) string {
	if severity == "warning" {
		return text + " (warning)"
	}
	return text
}

// quote shortens a value and makes its blanks and control characters visible.
func quote(value string, length int) string { return strconv.Quote(terminal.Shorten(value, length)) }
