package ingest

import (
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/model"
)

// findConstants reads the values that all rows share: the folders' values, the sheet's name and the cells above the header.
func (l *layout) findConstants() error {
	above := slices.Concat(l.grid.Skipped, l.grid.Head[:len(l.grid.Head)-len(l.dataHead())])
	l.constants = make([]Field, len(l.table.Columns))
	for i, c := range l.table.Columns {
		switch l.constants[i] = l.inFolders[i]; {
		case c.From == model.FromSheet:
			if l.constants[i].Text = l.grid.Sheet; l.grid.Sheet == "" && !c.MayBeAbsent() {
				return fmt.Errorf("column %s takes the name of the sheet, but this file is not a workbook", c.Name)
			}
		case c.CellRow > 0:
			if rows := recordsOn([]int{c.CellRow}, above); len(rows) > 0 {
				l.constants[i] = cellOf(rows[0], c)
			}
			if l.constants[i].IsBlank() && !c.MayBeAbsent() {
				return fmt.Errorf("column %s finds no value at %s, which must be above the rows or on a line that skip_lines matches", c.Name, c.From)
			}
		}
	}
	return nil
}

// cellOf reads a column's #cell from the record on its row.
func cellOf(record Record, c *model.Column) Field {
	if c.Position == 0 {
		return Field{Text: newFixedLine(record.Raw).cut(c.Span)}
	}
	return record.Field(c.Position - 1)
}
