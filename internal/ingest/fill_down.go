package ingest

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
)

// filler remembers the last value of each column with fill_down.
type filler map[*model.Column]Field

// take notes a record's values. It reports whether the record is a heading: one that has no others.
func (above filler) take(l *layout, record Record) (isHeading bool) {
	var taken []int
	for i, c := range l.table.Columns {
		if c.FillDown {
			taken = append(append(taken, l.positions[i]), l.aliases[i]...)
		}
	}
	if taken == nil {
		return false
	}
	isHeading = record.Fault == ""
	for position, f := range record.Fields {
		isHeading = isHeading && (f.IsBlank() || slices.Contains(taken, position))
	}
	for i, c := range l.table.Columns {
		switch own := l.field(record, i); {
		case !c.FillDown || own.IsBlank() && record.Fault == "":
		case isHeading || l.malformed(record) == "":
			above[c] = own
		default:
			above[c] = Field{Text: "#UNKNOWN", Kind: Unknown}
		}
	}
	return isHeading
}
