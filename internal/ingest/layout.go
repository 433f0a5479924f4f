package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// layout says where in a grid the rows and the declared columns are.
type layout struct {
	table  *model.Table
	grid   *Grid
	header Header
	match
	width      int     // fields of a sound line; of a fixed-width file, the characters of most lines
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
	if !grids[0].IsSheet() || !isSheetPattern(t.Source.Sheet) {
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

// findLayout chooses the sheet or separator, and the header under which the declared columns are there.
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
		return nil, fmt.Errorf("this is a %s file, and the source has format = %q", grids[0].Format, t.Format)
	case isEmpty && t.Source.NoHeader:
		return &layout{table: t, grid: grids[0], match: match{positions: declaredPositions(t)}}, nil
	case isEmpty:
		return nil, errors.New("the file is empty; a delivery without rows still needs its header")
	case t.Format == model.Fixed:
		l = fixedLayout(grids[0], t)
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

func layoutByName(grids []*Grid, t *model.Table) (*layout, error) {
	var candidates []*layout
	for _, g := range grids {
		if l := bestHeader(g, t); l != nil {
			candidates = append(candidates, l)
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("line %s, which `header` names, is blank",
			strings.ReplaceAll(strings.Trim(fmt.Sprint(t.Source.HeaderLines), "[]"), " ", " or "))
	}
	slices.SortStableFunc(candidates, func(a, b *layout) int {
		return cmp.Or(len(a.missing)-len(b.missing), b.found-a.found, len(b.header.Cells)-len(a.header.Cells))
	})
	best := candidates[0]
	if best.found == 0 && best.grid.Format != model.Parquet && len(t.Source.HeaderLines) < 2 {
		return nil, fmt.Errorf("no header row found: none of the first %d rows has %s; without a header, set header = false, "+
			"and for an unusual separator, `separator`", headRecords, cmp.Or(quoteAll(best.missing), "a declared column"))
	}
	if err := best.checkHeader(); err != nil {
		return nil, err
	}
	if best.grid.IsSheet() && len(candidates) > 1 && candidates[1].isComplete() && len(candidates[1].dataHead()) > 0 {
		return nil, twoSheets(best.grid, candidates[1].grid)
	}
	best.width = best.widthUnderHeader()
	return best, nil
}

func (l *layout) checkHeader() error {
	place := fmt.Sprint("the header on line ", l.header.Line())
	if l.grid.Format == model.Parquet {
		place = "the file"
	}
	switch {
	case len(l.missing) > 0:
		return fmt.Errorf("%s lacks %s; it has %s. Correct the file or `from`, or set optional = true",
			place, quoteAll(l.missing), quoteAll(l.header.labels()))
	case l.twice != "":
		return fmt.Errorf("%s has %q more than once; choose one by its position, as in from = 3", place, l.twice)
	}
	return nil
}

// bestHeader is the declared header, or else the first row that has the most of the declared names.
// It is nil if a declared line is blank.
func bestHeader(g *Grid, t *model.Table) *layout {
	matcher := newMatcher(t)
	under := func(rows ...Record) *layout {
		header := NewHeader(rows)
		return &layout{table: t, grid: g, header: header, match: matcher.match(header)}
	}
	if lines := t.Source.HeaderLines; lines != nil && g.Format != model.Parquet {
		if rows := recordsOn(lines, g.Head); len(rows) == len(lines) {
			return under(rows...)
		}
		return nil
	}
	var best *layout
	for i, record := range g.Head {
		l := under(record)
		if best == nil || l.found > best.found || l.isComplete() {
			best = l
		}
		// A title may be a column's name, but it is narrower than the header below it.
		if l.isComplete() && (len(record.Fields) > 1 || i+1 == len(g.Head) || len(g.Head[i+1].Fields) == 1) {
			break
		}
	}
	return best
}

func recordsOn(lines []int, records []Record) []Record {
	return slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return !slices.Contains(lines, r.Line) })
}

// widthUnderHeader is the header's width, unless only the header or only the rows end with a separator.
// One row alone does not show that: its last field may have been pushed over by a separator in its text.
func (l *layout) widthUnderHeader() int {
	rows, named := l.dataHead(), len(l.header.Cells)
	width, count := CommonWidth(rows)
	if slices.ContainsFunc(rows, func(r Record) bool { return len(r.Fields) == named }) || count == 0 {
		return named
	}
	if width < named && l.header.isBlankFrom(width) {
		return width
	}
	filled := func(r Record) bool { return len(r.Fields) == width && !allBlank(r.Fields[named:]) }
	if width > named && count > 1 && !slices.ContainsFunc(rows, filled) {
		return width
	}
	return named
}

// layoutByPosition chooses the separator under which most lines have the same, sufficient number of fields.
func layoutByPosition(grids []*Grid, t *model.Table) (*layout, error) {
	needed := 1
	for _, c := range t.Columns {
		if !c.Optional && c.CellRow == 0 {
			needed = max(needed, c.Position)
		}
	}
	var best, rival *layout
	bestScore := -1
	for _, g := range grids {
		if len(g.Head) == 0 {
			continue
		}
		l, score := positionalLayout(g, t, needed)
		if score > bestScore {
			best, rival, bestScore = l, nil, score
		} else if score == bestScore && score > 0 && (g.IsSheet() || l.width > 1) {
			rival = l
		}
	}
	switch longer := best.grid.EnclosedSeparator(); {
	case rival != nil && best.grid.IsSheet():
		return nil, twoSheets(best.grid, rival.grid)
	case rival != nil:
		return nil, twoSeparators(best.grid.Separator, rival.grid.Separator)
	case longer != "" && t.Source.Separator == "" && best.width > 1:
		return nil, twoSeparators(best.grid.Separator, longer)
	}
	return best, nil
}

func twoSeparators(a, b string) error {
	return fmt.Errorf("the lines split evenly at both %q and %q; choose one with `separator`", a, b)
}

// unnamedHeader is the header of a source that finds no column by it: the declared lines, or else the first.
func unnamedHeader(g *Grid, source model.Source) Header {
	if source.NoHeader {
		return Header{}
	}
	last := 0
	for lines := source.HeaderLines; len(lines) > 0 && last+1 < len(g.Head) && g.Head[last+1].Line <= lines[len(lines)-1]; {
		last++
	}
	return NewHeader(append(recordsOn(source.HeaderLines, g.Head[:last]), g.Head[last]))
}

func positionalLayout(g *Grid, t *model.Table, needed int) (l *layout, score int) {
	l = &layout{table: t, grid: g, header: unnamedHeader(g, t.Source), match: match{positions: declaredPositions(t)}}
	if g.IsSheet() {
		return l, 1
	}
	rows := slices.Concat(l.header.Rows, l.dataHead())
	width, count := CommonWidth(rows)
	if l.header.Rows != nil {
		width = l.widthUnderHeader()
	} else if exact := slices.DeleteFunc(slices.Clone(rows), func(r Record) bool { return len(r.Fields) != needed }); len(exact) == count {
		width = needed
	}
	l.width = width
	switch {
	case width < needed:
		return l, 0
	case width == 1:
		return l, 1
	case 2*count <= len(rows) && needed == 1:
		return l, 0
	}
	return l, 1 + count
}

// checkPositions refuses a column that lies beyond the lines, and finds the columns that are left to unpivot.
func (l *layout) checkPositions() error {
	for i, c := range l.table.Columns {
		if l.grid.IsSheet() || l.grid.Format == model.Fixed || l.positions[i] < l.width {
			continue
		}
		if !c.Optional {
			return fmt.Errorf("column %s is field %d, but the lines have %d; check `from` and `separator`", c.Name, l.positions[i]+1, l.width)
		}
		l.positions[i] = absent
	}
	return l.findUnpivoted()
}

// quoteAll lists names for a message.
func quoteAll(names []string) string {
	const most = 40
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
