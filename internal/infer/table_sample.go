package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

func isMalformed(row ingest.Row) bool { return len(row.Faults) > 0 && row.Faults[0].Column == "" }

// isRejected is true for a field that no type or setting accepts.
func isRejected(f ingest.Field) bool {
	return f.Kind == ingest.Uncalculated || strings.Contains(f.Text, "\x00")
}

var looksSubtotal = regexp.MustCompile(`(?i)\b((sub)?total|(zwischen)?summe)\b`)

// read samples the rows of a file, except for its footer.
func (t *table) read(f *ingest.File) error {
	var last [][]ingest.Row // the rows of each of the last lines
	lines := 0
	finishPart := func() {
		found := t.findFooter(slice.Map(last, func(line []ingest.Row) ingest.Row { return line[0] }), lines)
		t.add(slices.Concat(last[:len(last)-found.lines()]...))
		t.footers, last, lines = append(t.footers, found), nil, 0
	}
	defer finishPart()
	return f.Sample(t.draft, func(row ingest.Row) error {
		if len(last) > 0 && last[0][0].Part != row.Part {
			finishPart()
		}
		if n := len(last) - 1; n >= 0 && last[n][0].Number == row.Number {
			last[n] = append(last[n], row)
		} else if lines, last = lines+1, append(last, []ingest.Row{row}); len(last) > longestFooter+1 {
			t.add(last[0])
			last = last[1:]
		}
		return nil
	})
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
			if span := c.drafted.Span; span.Last > 0 && !f.IsBlank() && utf8.RuneCountInString(f.Text) <= span.Last-span.First {
				c.isUnpadded = true
			}
			if c.isUnreadable = c.isUnreadable || f.Kind == ingest.Unreadable; f.Kind == ingest.Bytes && f.Shown == "" {
				c.types = []string{"varbinary(max)"}
			}
		}
	}
}
