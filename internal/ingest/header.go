package ingest

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/etlgen/etlgen/generator/slice"
)

// Header names the columns of a file. The zero value is that of a file without one.
type Header struct {
	Rows []Record
	// Cells has, for each column, its cell in each of the rows. A group's name is repeated above each of its columns.
	Cells [][]Field
}

// NewHeader reads the rows of a header. In all but the last, a blank cell continues the group to its left.
func NewHeader(rows []Record) Header {
	h := Header{Rows: rows}
	for position := 0; slices.ContainsFunc(rows, func(r Record) bool { return position < len(r.Fields) }); position++ {
		cells := slice.Map(rows, func(row Record) Field { return row.Field(position) })
		for i := 0; position > 0 && i < len(rows)-1; i++ {
			left := h.Cells[position-1]
			if cells[i].IsBlank() && !allBlank(cells[i+1:]) && len(names(left[i:])) > 1 {
				cells[i] = left[i]
			}
			if cells[i] != left[i] {
				break
			}
		}
		h.Cells = append(h.Cells, cells)
	}
	return h
}

// names lists the texts of a column's cells, without blank ones and without the repeats of a merged cell.
func names(cells []Field) []string {
	return slices.Compact(texts(slices.DeleteFunc(slices.Clone(cells), Field.IsBlank)))
}

// Names lists the headers above a position, from the top down.
func (h Header) Names(position int) []string {
	if position >= len(h.Cells) {
		return nil
	}
	return names(h.Cells[position])
}

// Line is that of the header's last row, or 0.
func (h Header) Line() int {
	if len(h.Rows) == 0 {
		return 0
	}
	return h.Rows[len(h.Rows)-1].Line
}

// labels has each column's header as one text.
func (h Header) labels() []string {
	return slice.Map(h.Cells, func(cells []Field) string { return label(names(cells)) })
}

func label(names []string) string { return strings.Join(names, " / ") }

// isBlankFrom reports whether no column from a position on has a name.
func (h Header) isBlankFrom(position int) bool {
	return !slices.ContainsFunc(h.Cells[position:], func(cells []Field) bool { return !allBlank(cells) })
}

// HeaderKey is equal for headers that differ only in letter case or blanks. Several names are the rows of one header.
func HeaderKey(names ...string) string {
	var keys []string
	for _, name := range names {
		if words := strings.Fields(strings.TrimPrefix(name, byteOrderMark)); len(words) > 0 {
			keys = append(keys, cases.Fold().String(norm.NFC.String(strings.Join(words, " "))))
		}
	}
	return strings.Join(slices.Compact(keys), "\n")
}
