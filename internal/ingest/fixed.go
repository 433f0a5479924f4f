package ingest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// fixedLine is a line that can be cut by character positions.
type fixedLine struct {
	text  string
	runes []rune // nil if each character is one byte
	chars int
}

func newFixedLine(text string) fixedLine {
	line := fixedLine{text: strings.TrimSuffix(text, "\x1A")}
	if line.chars = utf8.RuneCountInString(line.text); line.chars < len(line.text) {
		line.runes = []rune(line.text)
	}
	return line
}

// cut returns as much of a span as the line has.
func (l fixedLine) cut(span model.Span) string {
	first, last := min(span.First-1, l.chars), min(span.Last, l.chars)
	if l.runes == nil {
		return l.text[first:last]
	}
	return string(l.runes[first:last])
}

// fixedLayout gives each column that has a span the position that cutFields fills.
func fixedLayout(g *Grid, t *model.Table) (*layout, error) {
	l := &layout{table: t, grid: g, header: unnamedHeader(g, t.Source), match: match{positions: declaredPositions(t)}}
	for i, c := range t.Columns {
		if c.Span != (model.Span{}) && c.CellRow == 0 {
			l.positions[i], l.width = i, max(l.width, c.Span.Last)
		}
	}
	last := g.Head[len(g.Head)-1]
	if chars := newFixedLine(last.Text()).chars; len(l.dataHead()) <= 1 && chars >= 2*l.width {
		return nil, fmt.Errorf("line %d has %d characters, but a record has %d; the file needs a line end after each record, "+
			"and the source a column at the record's end", last.Line, chars, l.width)
	}
	return l, nil
}

// cutFields gives a record one field for each declared column. Editors drop the blanks at the end of a line, so
// a line may be short. It is broken if it ends within a number or a date, or runs past the last column.
func (l *layout) cutFields(record Record) Record {
	line := newFixedLine(record.Raw)
	if strings.TrimSpace(line.cut(model.Span{First: l.width + 1, Last: line.chars})) != "" {
		record.Fields, record.Fault = nil, fmt.Sprintf("The line has %d characters, but the last column ends at %d.", line.chars, l.width)
		return record
	}
	record.Fields = make([]Field, len(l.positions))
	for i, c := range l.table.Columns {
		if l.positions[i] == absent {
			continue
		}
		record.Fields[i].Text = line.cut(c.Span)
		if line.chars < c.Span.Last && c.Type.Family() != tsql.Characters && !record.Fields[i].IsBlank() {
			record.Fields, record.Fault = nil, fmt.Sprintf("The line ends inside %s (%s), at character %d.", c.Name, c.Span, line.chars)
			break
		}
	}
	return record
}
