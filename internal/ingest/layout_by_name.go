package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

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
			"and for an unusual separator, set `separator`", headRecords, cmp.Or(quoteAll(best.missing), "a declared column"))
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
		labels := make([]string, len(l.header.Cells))
		for position := range labels {
			labels[position] = l.shownLabel(position)
		}
		return fmt.Errorf("%s lacks %s; it has %s. Correct the file or `from`, or set aliases, a default or optional = true",
			place, quoteAll(l.missing), quoteAll(labels))
	case l.twice != "":
		return fmt.Errorf("%s has %q more than once; choose one, as in from = %q", place, l.twice, l.twice+"#1")
	}
	return nil
}

// bestHeader is the declared header, or else the first row that has the most of the declared names.
// It is nil if a declared line is blank.
func bestHeader(g *Grid, t *model.Table) *layout {
	matcher := newMatcher(t, g)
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
