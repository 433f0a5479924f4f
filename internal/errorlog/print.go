package errorlog

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/etlgen/etlgen/internal/run"
)

// shownLength is how many characters of a value the terminal shows.
const shownLength = 40

// WriteGroups prints a line for each group.
func WriteGroups(w io.Writer, groups []Group) error {
	lines := [][]string{{"TABLE", "RULE", "COLUMN", "COUNT", "SAMPLES", "MESSAGE"}}
	for _, g := range groups {
		samples := make([]string, len(g.Samples))
		for i, sample := range g.Samples {
			samples[i] = quote(sample, shownLength/len(samples)+10)
		}
		lines = append(lines, []string{g.Table, withSeverity(g.Rule, g.Severity), g.Column, strconv.Itoa(g.Count),
			strings.Join(samples, ", "), g.Message})
	}
	return writeGrid(w, lines)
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
			v.Message += " The row waits."
		}
		lines = append(lines, []string{v.Table, strconv.FormatInt(v.Job, 10), place, cut(v.Key, shownLength),
			withSeverity(v.Rule, v.Severity), v.Column, value, v.Message})
	}
	return writeGrid(w, lines)
}

func withSeverity(text, severity string) string {
	if severity == "warning" {
		return text + " (warning)"
	}
	return text
}

// quote makes blanks and characters that do not print visible.
func quote(value string, length int) string { return strconv.Quote(cut(value, length)) }

func cut(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return string(runes[:length]) + "…"
	}
	return text
}

func writeGrid(w io.Writer, lines [][]string) error {
	grid := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, cells := range lines {
		for i, cell := range cells {
			cells[i] = run.Printable(cell)
		}
		fmt.Fprintln(grid, strings.Join(cells, "\t"))
	}
	return grid.Flush()
}
