package ingest

import (
	"fmt"
	"slices"
	"strings"
)

// IsSheetPattern reports whether a name has wildcards, which Excel does not allow in the name of a sheet.
func IsSheetPattern(name string) bool { return strings.ContainsAny(name, "*?") }

// ChooseSheets keeps the named sheet, the visible ones that match a pattern or, without a name, all visible ones.
// For a file that is not a workbook, it keeps all grids.
func ChooseSheets(grids []*Grid, name string) ([]*Grid, error) {
	if !grids[0].IsSheet() {
		return grids, nil
	}
	var chosen []*Grid
	var names []string
	for _, g := range grids {
		fits := name == "" || IsSheetPattern(name) && matchesPattern(HeaderKey(name), HeaderKey(g.Sheet))
		if fits && !g.Hidden || HeaderKey(g.Sheet) == HeaderKey(name) {
			chosen = append(chosen, g)
		}
		names = append(names, g.Sheet)
	}
	if filled := slices.DeleteFunc(slices.Clone(chosen), func(g *Grid) bool { return len(g.Head) == 0 }); len(filled) > 0 {
		return filled, nil
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case name == "":
		return grids, nil
	}
	return nil, MissingError{fmt.Errorf("there is no sheet %q; the workbook has %s", name, quoteAll(names))}
}

func twoSheets(a, b *Grid) error {
	return fmt.Errorf("the sheets %q and %q both fit the declared columns; choose one with `sheet`, or several as in sheet = \"*\"",
		a.Sheet, b.Sheet)
}
