package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/etlgen/etlgen/generator/model"
)

// absent is the position of a column that the file does not have.
const absent = -1

// layout says where in a file the rows and the declared columns are.
type layout struct {
	grid       *Grid
	skip       int     // records up to and including the header
	header     []Field // nil without one
	width      int     // fields of a sound line
	positions  []int   // of each declared column
	found      int     // columns found by name
	missing    []string
	rejectedID int    // the position of _RejectedId in a file of corrections, from 1
	twice      string // a declared name that the header has more than once
}

// HeaderKey is equal for headers that differ only in letter case or blanks.
func HeaderKey(header string) string {
	return cases.Fold().String(norm.NFC.String(strings.Join(strings.Fields(strings.TrimPrefix(header, "\uFEFF")), " ")))
}

// isNamed reports whether a column is found by its header.
func isNamed(c *model.Column) bool {
	return c.Position == 0 && c.From != model.FromFile && c.From != model.FromOrdinal
}

// findLayout chooses the sheet or separator and the header row under which the declared columns are there.
func findLayout(grids []*Grid, t *model.Table) (*layout, error) {
	grids, err := ChooseSheets(grids, t.Source.Sheet)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(grids, func(g *Grid) bool { return len(g.Head) > 0 }) {
		if t.Source.NoHeader {
			return &layout{grid: grids[0]}, nil
		}
		return nil, errors.New("the file is empty; a delivery without rows still needs its header")
	}
	if t.Source.NoHeader || !slices.ContainsFunc(t.Columns, isNamed) {
		return layoutByPosition(grids, t)
	}
	return layoutByName(grids, t)
}

// ChooseSheets keeps the named sheet or, without a name, the visible ones. The grids of a text all stay.
func ChooseSheets(grids []*Grid, name string) ([]*Grid, error) {
	if name == "" || !grids[0].IsSheet() {
		visible := slices.DeleteFunc(slices.Clone(grids), func(g *Grid) bool { return g.Hidden })
		if len(visible) == 0 {
			return grids, nil
		}
		return visible, nil
	}
	var names []string
	for _, g := range grids {
		if HeaderKey(g.Sheet) == HeaderKey(name) {
			return []*Grid{g}, nil
		}
		names = append(names, g.Sheet)
	}
	return nil, fmt.Errorf("there is no sheet %q; the workbook has %s", name, quoteAll(names))
}

func layoutByName(grids []*Grid, t *model.Table) (*layout, error) {
	var candidates []*layout
	for _, g := range grids {
		if l := bestHeader(g, t); l != nil {
			candidates = append(candidates, l)
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("line %d, which `header` names, is blank", t.Source.HeaderLine)
	}
	slices.SortStableFunc(candidates, func(a, b *layout) int {
		return cmp.Or(len(a.missing)-len(b.missing), b.found-a.found, len(b.header)-len(a.header))
	})
	best := candidates[0]
	switch {
	case best.found == 0:
		return nil, fmt.Errorf("no header row found: none of the first %d rows has %s; without a header, set header = false",
			headRecords, cmp.Or(quoteAll(best.missing), "a declared column"))
	case len(best.missing) > 0:
		return nil, fmt.Errorf("the header on line %d lacks %s; it has %s. Correct the file or `from`, or set optional = true",
			best.line(), quoteAll(best.missing), quoteAll(texts(best.header)))
	case best.twice != "":
		return nil, fmt.Errorf("the header on line %d has %q more than once; choose one by its position, as in from = 3", best.line(), best.twice)
	case best.grid.IsSheet() && len(candidates) > 1 && candidates[1].complete() && candidates[1].skip < len(candidates[1].grid.Head):
		return nil, twoSheets(best.grid, candidates[1].grid)
	}
	best.width = best.widthUnderHeader()
	return best, best.checkPositions(t)
}

func twoSheets(a, b *Grid) error {
	return fmt.Errorf("the sheets %q and %q both fit the declared columns; choose one with `sheet`", a.Sheet, b.Sheet)
}

func (l *layout) line() int      { return l.grid.Head[l.skip-1].Line }
func (l *layout) complete() bool { return l.found > 0 && len(l.missing) == 0 }

// bestHeader is the first row that has the most of the declared names.
func bestHeader(g *Grid, t *model.Table) *layout {
	wanted := map[string][]int{}
	for i, c := range t.Columns {
		if isNamed(c) {
			wanted[HeaderKey(c.From)] = append(wanted[HeaderKey(c.From)], i)
		}
	}
	var best *layout
	for i, record := range g.Head {
		if t.Source.HeaderLine != 0 && record.Line != t.Source.HeaderLine {
			continue
		}
		l := &layout{grid: g, skip: i + 1, header: record.Fields}
		l.match(t, wanted)
		if best == nil || l.found > best.found || l.complete() {
			best = l
		}
		// A title may be a column's name, but it is narrower than the header below it.
		if l.complete() && (len(l.header) > 1 || i+1 == len(g.Head) || len(g.Head[i+1].Fields) == 1) {
			break
		}
	}
	return best
}

func (l *layout) match(t *model.Table, wanted map[string][]int) {
	l.positions = declaredPositions(t)
	for position, field := range l.header {
		for _, i := range wanted[HeaderKey(field.Text)] {
			if l.positions[i] != absent {
				l.twice = t.Columns[i].From
				continue
			}
			l.positions[i] = position
			l.found++
		}
	}
	for i, c := range t.Columns {
		if isNamed(c) && !c.Optional && l.positions[i] == absent {
			l.missing = append(l.missing, c.From)
		}
	}
}

func declaredPositions(t *model.Table) []int {
	positions := make([]int, len(t.Columns))
	for i, c := range t.Columns {
		positions[i] = c.Position - 1
	}
	return positions
}

// widthUnderHeader is the header's width, unless only the header or only the rows end with a separator.
// One row alone does not show that: its last field may have been pushed over by a separator in its text.
func (l *layout) widthUnderHeader() int {
	rows := l.grid.Head[l.skip:]
	width, count := CommonWidth(rows)
	if slices.ContainsFunc(rows, func(r Record) bool { return len(r.Fields) == len(l.header) }) || count == 0 {
		return len(l.header)
	}
	if width < len(l.header) && allBlank(l.header[width:]) {
		return width
	}
	filled := func(r Record) bool { return len(r.Fields) == width && !allBlank(r.Fields[len(l.header):]) }
	if width > len(l.header) && count > 1 && !slices.ContainsFunc(rows, filled) {
		return width
	}
	return len(l.header)
}

// CommonWidth is the most frequent number of fields, the larger of two equally frequent, and how many records have it.
func CommonWidth(records []Record) (width, count int) {
	counts := map[int]int{}
	for _, record := range records {
		n := len(record.Fields)
		if counts[n]++; n > 0 && (counts[n] > count || counts[n] == count && n > width) {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// layoutByPosition chooses the separator under which most lines have the same, sufficient number of fields.
func layoutByPosition(grids []*Grid, t *model.Table) (*layout, error) {
	needed := 1
	for _, c := range t.Columns {
		if !c.Optional {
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
	switch {
	case rival != nil && best.grid.IsSheet():
		return nil, twoSheets(best.grid, rival.grid)
	case rival != nil:
		return nil, fmt.Errorf("the lines split evenly at both %q and %q; choose one with `separator`", best.grid.Separator, rival.grid.Separator)
	}
	return best, best.checkPositions(t)
}

func positionalLayout(g *Grid, t *model.Table, needed int) (l *layout, score int) {
	l = &layout{grid: g, positions: declaredPositions(t)}
	for !t.Source.NoHeader && l.skip < len(g.Head) && (l.skip == 0 || g.Head[l.skip].Line <= t.Source.HeaderLine) {
		l.header = g.Head[l.skip].Fields
		l.skip++
	}
	if g.IsSheet() {
		return l, 1
	}
	rows := g.Head[max(l.skip-1, 0):]
	width, count := CommonWidth(rows)
	if l.header != nil {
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

func (l *layout) checkPositions(t *model.Table) error {
	for i, c := range t.Columns {
		if l.grid.IsSheet() || l.positions[i] < l.width {
			continue
		}
		if !c.Optional {
			return fmt.Errorf("column %s is field %d, but the lines have %d; check `from` and `separator`", c.Name, l.positions[i]+1, l.width)
		}
		l.positions[i] = absent
	}
	return nil
}

func texts(fields []Field) []string {
	all := make([]string, len(fields))
	for i, f := range fields {
		all[i] = f.Text
	}
	return all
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
