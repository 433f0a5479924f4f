package ingest

import (
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// layoutByPosition chooses the separator under which most lines have the same, sufficient number of fields.
func layoutByPosition(grids []*Grid, t *model.Table) (*layout, error) {
	needed := 1
	for _, c := range t.Columns {
		if !c.MayBeAbsent() && c.CellRow == 0 {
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
	switch longer := best.grid.enclosedSeparator(); {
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
	} else if exact := slice.Filter(rows, func(r Record) bool { return len(r.Fields) == needed }); len(exact) == count {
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
