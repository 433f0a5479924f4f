package terminal

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/etlgen/etlgen/generator/slice"
)

// WriteGrid prints rows of cells in aligned columns.
func WriteGrid(w io.Writer, rows [][]string) error {
	grid := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(grid, strings.Join(slice.Map(row, Printable), "\t"))
	}
	return grid.Flush()
}

// Printable keeps a name or value on one line, and in its column of a table.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
