package ingest

import (
	"fmt"
	"slices"
	"strings"
)

// findUnpivoted lists the named columns of the file that no declared column takes.
func (l *layout) findUnpivoted() error {
	if l.table.Source.Unpivot == nil {
		return nil
	}
	l.unpivoted = nil
	for position, cells := range l.header.Cells {
		if !l.takes(position) && !allBlank(cells) {
			l.unpivoted = append(l.unpivoted, position)
		}
	}
	if l.unpivoted == nil {
		return fmt.Errorf("the header on line %d has no column to unpivot besides the declared ones", l.header.Line())
	}
	return nil
}

// unpivot makes a row for each undeclared column of a record. Shared has the values of the declared ones.
func (l *layout) unpivot(shared Row, record Record) []Row {
	unpivot := l.table.Source.Unpivot
	var rows []Row
	for position := range max(len(record.Fields), len(l.header.Cells)) {
		_, isNamed := slices.BinarySearch(l.unpivoted, position)
		if !isNamed && (record.Field(position).IsBlank() || l.takes(position)) {
			continue
		}
		row := shared
		row.Values, row.Fields, row.Faults = slices.Clone(shared.Values), slices.Clone(shared.Fields), slices.Clone(shared.Faults)
		row.set(l.table, slices.Index(l.table.Columns, unpivot.Value), record.Field(position))
		if isNamed {
			for i, name := range l.nameFields(position, len(unpivot.Names)) {
				row.set(l.table, slices.Index(l.table.Columns, unpivot.Names[i]), name)
			}
		} else {
			message := fmt.Sprintf("The value is in column %d, which has no header.", position+1)
			row.Faults = append(row.Faults, Fault{Column: unpivot.Value.Name, Value: showNUL(record.Field(position).Text), Message: message})
		}
		rows = append(rows, row)
	}
	return rows
}

// nameFields gives the header above a position as one field for each of its rows, or as one field in all.
func (l *layout) nameFields(position, count int) []Field {
	cells := l.header.Cells[position]
	if len(cells) == count {
		return cells
	}
	if names := names(cells); len(names) > 1 {
		return []Field{{Text: strings.Join(names, " ")}}
	}
	return []Field{cells[slices.IndexFunc(cells, func(f Field) bool { return !f.IsBlank() })]}
}
