package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// layout says where in a grid the rows and the declared columns are.
type layout struct {
	table  *model.Table
	grid   *Grid
	header Header
	match
	width      int     // fields of a well-formed line; of a fixed-width file, where the last column ends
	constants  []Field // of each column that has one value for all rows
	unpivoted  []int   // the named positions that no declared column takes
	rejectedID int     // the position of _RejectedId in a file of corrections, from 1
}

// findLayouts gives one layout for a file, or one for each sheet that the source's pattern matches.
func findLayouts(grids []*Grid, t *model.Table) ([]*layout, error) {
	grids, err := ChooseSheets(grids, t.Source.Sheet)
	if err != nil {
		return nil, err
	}
	if !grids[0].IsSheet() || !IsSheetPattern(t.Source.Sheet) {
		l, err := findLayout(grids, t)
		return []*layout{l}, err
	}
	layouts := make([]*layout, len(grids))
	for i, g := range grids {
		if layouts[i], err = findLayout(grids[i:i+1], t); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", g.Sheet, err)
		}
	}
	return layouts, nil
}

// findLayout chooses the sheet or separator, and the header that has the declared columns.
func findLayout(grids []*Grid, t *model.Table) (l *layout, err error) {
	for _, g := range grids {
		// In a short file, the footer would count as a row when the width is chosen.
		if last := len(g.Head) - 1; last >= 0 && matchFooter(t.Source.Footer, g.Head[last], g) != nil {
			g.Head = g.Head[:last]
		}
	}
	isEmpty := !slices.ContainsFunc(grids, func(g *Grid) bool { return len(g.Head) > 0 })
	switch {
	case t.Format == model.Fixed && grids[0].Format != model.Fixed:
		return nil, fmt.Errorf("this is a %s file, but the source has format = %q", grids[0].Format, t.Format)
	case isEmpty && t.Source.NoHeader:
		return &layout{table: t, grid: grids[0], match: match{positions: declaredPositions(t)}}, nil
	case isEmpty:
		return nil, errors.New("the file is empty; a delivery without rows still needs its header")
	case t.Format == model.Fixed:
		l, err = fixedLayout(grids[0], t)
	case t.Source.NoHeader || !slices.ContainsFunc(t.Columns, (*model.Column).HasHeader):
		l, err = layoutByPosition(grids, t)
	default:
		l, err = layoutByName(grids, t)
	}
	if err != nil {
		return nil, err
	}
	if err := l.findConstants(); err != nil {
		return nil, err
	}
	return l, l.checkPositions()
}

// dataHead is the first records below the header.
func (l *layout) dataHead() []Record {
	if first := slices.IndexFunc(l.grid.Head, func(r Record) bool { return r.Line > l.header.Line() }); first >= 0 {
		return l.grid.Head[first:]
	}
	return nil
}

func recordsOn(lines []int, records []Record) []Record {
	return slice.Filter(records, func(r Record) bool { return slices.Contains(lines, r.Line) })
}

// checkPositions refuses a column whose position is past the end of the lines, and finds the columns to unpivot.
func (l *layout) checkPositions() error {
	for i, c := range l.table.Columns {
		if l.grid.IsSheet() || l.grid.Format == model.Fixed || l.positions[i] < l.width {
			continue
		}
		if !c.MayBeAbsent() {
			return fmt.Errorf("column %s is field %d, but the lines have %d; check `from` and `separator`", c.Name, l.positions[i]+1, l.width)
		}
		l.positions[i] = absent
	}
	return l.findUnpivoted()
}

// masked hides text from a file in a message, which is logged, if the table can see a sensitive column.
func masked(t *model.Table, text string) string {
	if t.SeesSensitive {
		return "***"
	}
	return text
}

// shownLabel is a header for a message. Unless it is a declared name, it may be a value of a row that was taken for the header.
func (l *layout) shownLabel(position int) string {
	text := label(l.header.Names(position))
	if i := slices.Index(l.positions, position); l.grid.Format == model.Parquet || i >= 0 && l.table.Columns[i].HasHeader() {
		return text
	}
	return masked(l.table, text)
}

// quoteAll lists names for a message.
func quoteAll(names []string) string {
	const most = 40
	quoted := slice.Map(names[:min(len(names), most)], func(name string) string { return fmt.Sprintf("%.80q", name) })
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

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
