package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

func isMalformed(row ingest.Row) bool { return len(row.Faults) > 0 && row.Faults[0].Column == "" }

// isRejected is true for a field that no type or setting accepts.
func isRejected(f ingest.Field) bool {
	return f.Kind == ingest.Uncalculated || strings.Contains(f.Text, "\x00")
}

var looksSubtotal = regexp.MustCompile(`(?i)\b((sub)?total|(zwischen)?summe)\b`)

// clipRow shortens the texts of a long line, to free their memory.
func clipRow(row ingest.Row) ingest.Row {
	row.Values = nil
	if len(row.Record.Raw) <= longestValue {
		return row
	}
	row.Record.Raw = clip(row.Record.Raw)
	for _, fields := range [][]ingest.Field{row.Fields, row.Record.Fields} {
		for i := range fields {
			fields[i].Text = strings.Clone(clip(fields[i].Text))
		}
	}
	for i := range row.Faults {
		row.Faults[i].Value = ""
	}
	return row
}

// read samples the rows of a file, except for its footer.
func (t *table) read(f *ingest.File) error {
	var last [][]ingest.Row // the rows of each of the last lines
	lines := 0
	err := f.Sample(t.draft, func(row ingest.Row) error {
		row = clipRow(row)
		if n := len(last) - 1; n >= 0 && last[n][0].Number == row.Number && last[n][0].Part == row.Part {
			last[n] = append(last[n], row)
			return nil
		}
		if len(last) > 0 && last[0][0].Part != row.Part {
			t.finishPart(last, lines)
			last, lines = nil, 0
		}
		if lines, last = lines+1, append(last, []ingest.Row{row}); len(last) > longestFooter+1 {
			t.add(last[0])
			last = last[1:]
		}
		return nil
	})
	t.finishPart(last, lines)
	return err
}

func (t *table) finishPart(last [][]ingest.Row, lines int) {
	var rows []ingest.Row
	for _, line := range last {
		rows = append(rows, line[0])
	}
	found := t.findFooter(rows, lines)
	t.footers = append(t.footers, found)
	for _, line := range last[:len(last)-found.lines()] {
		t.add(line)
	}
}

func (t *table) add(rows []ingest.Row) {
	for _, row := range rows {
		if isMalformed(row) || slices.ContainsFunc(row.Fields, isRejected) {
			if t.malformed++; t.malformed == 1 {
				t.firstMalformed = fmt.Sprintf("line %d: %s", row.Number, row.Faults[0].Message)
			}
			continue
		}
		if first := row.Record.Field(0); t.subtotal == nil && looksSubtotal.MatchString(first.Text) {
			t.subtotal = &row.Record
		} else if t.heading == nil && !first.IsBlank() && filled(row.Record.Fields) == 1 {
			t.heading = &row.Record
		}
		for i, c := range t.sample.columns {
			f := row.Fields[i]
			c.add(f)
			if t.grid.Format == model.Fixed && !f.IsBlank() {
				span := t.draft.Columns[i].Span
				c.isUnpadded = c.isUnpadded || utf8.RuneCountInString(f.Text) <= span.Last-span.First
			}
			if c.isUnreadable = c.isUnreadable || f.Kind == ingest.Unreadable; f.Kind == ingest.Bytes && f.Shown == "" {
				t.types[c] = "varbinary(max)"
			}
		}
	}
}
