package ingest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// The limits on what is delivered.
const (
	maxLine     = 16 << 20 // bytes of one row
	maxFields   = 16384    // of one record, as in Excel
	headRecords = 1000     // the header is looked for among this many rows
)

func longRow(number int) error {
	return fmt.Errorf("row %d is longer than the limit of %d MB", number, maxLine>>20)
}

// Grid is one way to read a file as rows: one of its sheets, or its text split by one separator.
type Grid struct {
	Format    model.Format // what the file is, whatever the source declares
	Sheet     string
	Hidden    bool
	Separator string
	Folders   []Folder
	Head      []Record // the first rows; of a Parquet file, the names of its columns as line 0
	Skipped   []Record // the lines among those that skip_lines passes over

	// Types has, for each column of a Parquet file, the SQL type that holds what the schema declares. It is empty
	// for text and bytes, whose length is not declared.
	Types []string

	// Width is the number of fields that a line of text should have. It helps to tell stray quotes from real ones.
	Width int
	// Rows emits the records below a line. For a text, it may be called once, and for one of its grids only.
	Rows func(below int, emit func(Record) error) error

	quote string
	text  *window // nil for a workbook or a Parquet file
}

// IsSheet reports whether the grid is a worksheet, whose rows may have any length.
func (g *Grid) IsSheet() bool { return g.Format == model.XLSX }

// Grids lists the ways to read an unpacked file. Its content decides whether it is a workbook, Parquet or text.
func (f *File) Grids(source model.Source) (grids []*Grid, err error) {
	switch start := f.Start(len(parquetMagic) + 1); {
	case strings.HasPrefix(start, zipMagic):
		grids, err = sheetGrids(f, source)
	// A text may start with the same four letters, but not with the control character that opens a page or the schema.
	case strings.HasPrefix(start, parquetMagic) && strings.HasSuffix(start, "\x15"):
		grids, err = parquetGrids(f, source)
	default:
		grids, err = textGrids(f, source)
	}
	for _, g := range grids {
		g.Folders = f.Folders
	}
	return grids, err
}

// ErrEnough ends a reading that has what it needs.
var ErrEnough = errors.New("enough has been read")

// UnlessEnough is nil for ErrEnough.
func UnlessEnough(err error) error {
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return err
}

// headReader collects the first records, fewer of them if they are very large or the file has very many sheets.
func (g *Grid) headReader(sheets int) func(Record) error {
	shares, fields, bytes := max(1, sheets/4), 0, 0
	return func(record Record) error {
		if !record.Skipped {
			g.Head = append(g.Head, record)
		} else if record.Line < headRecords {
			g.Skipped = append(g.Skipped, record)
		}
		fields, bytes = fields+len(record.Fields), bytes+record.size()
		if len(g.Head) == headRecords || fields > 16*maxFields/shares || bytes > maxLine/shares {
			return ErrEnough
		}
		return nil
	}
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
