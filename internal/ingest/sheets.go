package ingest

import (
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// IsSheetPattern reports whether a name has wildcards, which Excel does not allow in the name of a sheet.
func IsSheetPattern(name string) bool { return strings.ContainsAny(name, "*?") }

// ChooseSheets keeps the named sheet, the visible ones that match a pattern or, without a name, all visible ones.
// For a file that is not a workbook, it keeps all grids.
func ChooseSheets(grids []*Grid, name string) ([]*Grid, error) {
	if !grids[0].IsSheet() {
		return grids, nil
	}
	chosen := slice.Filter(grids, func(g *Grid) bool {
		fits := name == "" || IsSheetPattern(name) && matchesPattern(HeaderKey(name), HeaderKey(g.Sheet))
		return fits && !g.Hidden || HeaderKey(g.Sheet) == HeaderKey(name)
	})
	switch filled := slice.Filter(chosen, func(g *Grid) bool { return len(g.Head) > 0 }); {
	case len(filled) > 0:
		return filled, nil
	case len(chosen) > 0:
		return chosen, nil
	case name == "":
		return grids, nil
	}
	names := slice.Map(grids, func(g *Grid) string { return g.Sheet })
	return nil, MissingError{fmt.Errorf("there is no sheet %q; the workbook has %s", name, quoteAll(names))}
}

func twoSheets(a, b *Grid) error {
	return fmt.Errorf("the sheets %q and %q both fit the declared columns; choose one with `sheet`, or several as in sheet = \"*\"",
		a.Sheet, b.Sheet)
}
