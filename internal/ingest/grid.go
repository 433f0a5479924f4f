// Package ingest reads delivered files and copies them into E0 or E1.
//
// A file of rows passes these stages, each of which knows nothing of the formats before it:
//
//	unpack           unpack.go                    an archive gives Files
//	decode           text.go                      bytes give text
//	split into rows  csv.go, xlsx.go, parquet.go  a File gives Grids of Records
//	find the header  layout.go, header.go         a Grid and a table give a layout
//	keep the data    joined.go, footer.go         later headers and the footer are taken out
//	map to columns   rows.go, fixed.go            a Record gives Rows
package ingest

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/etlgen/etlgen/generator/model"
)

// The limits on what is delivered.
const (
	maxLine     = 16 << 20 // bytes of one CSV record
	maxFields   = 16384    // of one record, as in Excel
	headRecords = 1000     // the header is looked for among this many rows

	// MaxDocument is the number of bytes that a JSON or XML file may have.
	MaxDocument = 256 << 20
	// MaxNesting is the number of levels that a document may have. SQL Server fails past 128.
	MaxNesting = 100
)

// Kind is what a field of a workbook or a Parquet file holds. Every field of a text file is Text.
type Kind uint8

// The kinds of field. Those from Failed on hold no value.
const (
	Text         Kind = iota
	Number            // plain digits with a decimal point
	DateTime          // a date, a time or both, in ISO 8601
	Boolean           // true or false
	Bytes             // in hexadecimal, after 0x
	Failed            // an error such as #N/A
	Uncalculated      // a formula whose result was not saved
	Unreadable        // a Parquet list or group, or bytes that are not the text that they claim to be
)

// Field is one value of a record.
type Field struct {
	Text string
	Kind Kind
	// Shown, if not empty, is what a text column gets in place of Text, such as 01067 for the number 1067.
	Shown string
}

// IsBlank reports whether the field shows nothing.
func (f Field) IsBlank() bool { return strings.TrimLeftFunc(f.Text, isBlank) == "" }

// isBlank counts Ctrl-Z, with which old programs end a file, as a blank.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\x1A' }

func allBlank(fields []Field) bool {
	return !slices.ContainsFunc(fields, func(f Field) bool { return !f.IsBlank() })
}

// Record is a row of a file that is not blank.
type Record struct {
	Line    int // as an editor or a spreadsheet shows it
	Fields  []Field
	Raw     string // of a text file: the text without its line end
	Fault   string // why Raw could not be split into Fields
	Skipped bool   // skip_lines says that it is no data
	HasBOM  bool   // it starts with a byte-order mark, as a file does that was joined to another
}

// Text is the line that skip_lines and footer are matched against. In a worksheet, tabs stand between the cells.
func (r Record) Text() string {
	if r.Raw == "" {
		return strings.Join(texts(r.Fields), "\t")
	}
	return strings.TrimRightFunc(r.Raw, isBlank)
}

// Field returns the field at a position from 0, or a blank one past the record's end.
func (r Record) Field(position int) Field {
	if position >= len(r.Fields) {
		return Field{}
	}
	return r.Fields[position]
}

func texts(fields []Field) []string {
	all := make([]string, len(fields))
	for i, f := range fields {
		all[i] = f.Text
	}
	return all
}

// isSkipped reports whether a line matches one of the patterns of skip_lines, with or without its trailing blanks.
func isSkipped(line string, patterns []*regexp.Regexp) bool {
	trimmed := strings.TrimRightFunc(line, isBlank)
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool {
		return p.MatchString(line) || trimmed != line && p.MatchString(trimmed)
	})
}

// Grid is one way to read a file as rows: one of its sheets, or its text under one separator.
type Grid struct {
	Format    model.Format // what the file is, whatever the source declares
	Sheet     string
	Hidden    bool
	Separator string
	Head      []Record // the first rows; of a Parquet file, the names of its columns as line 0
	Skipped   []Record // the lines among those that skip_lines passes over

	// Types has, for each column of a Parquet file, the SQL type that holds what the schema declares. It is empty
	// for text and bytes, whose length is not declared.
	Types []string

	// Width is the number of fields that a line of text should have. It helps to tell stray quotes from real ones.
	Width int
	// Rows yields the records below a line. For a text, it may be called once, and for one of its grids only.
	Rows func(below int) iter.Seq2[Record, error]

	quote string
}

// IsSheet tells a worksheet, whose rows may have any length, from the other grids.
func (g *Grid) IsSheet() bool { return g.Format == model.XLSX }

// Grids lists the ways to read an unpacked file. Its content decides whether it is a workbook, Parquet or text.
func (f *File) Grids(source model.Source) ([]*Grid, error) {
	switch start := f.Start(len(parquetMagic) + 1); {
	case strings.HasPrefix(start, zipMagic):
		return sheetGrids(f, source)
	// A text may start with the same four letters, but not with the control character that opens a page or the schema.
	case strings.HasPrefix(start, parquetMagic) && strings.HasSuffix(start, "\x15"):
		return parquetGrids(f)
	}
	return textGrids(f, source)
}

// readHead collects the first records, fewer of them if they are very large or the file has very many sheets.
func (g *Grid) readHead(records iter.Seq2[Record, error], sheets int) error {
	shares := max(1, sheets/4)
	fields, bytes := 0, 0
	for record, err := range records {
		if err != nil {
			return err
		}
		if !record.Skipped {
			g.Head = append(g.Head, record)
		} else if record.Line < headRecords {
			g.Skipped = append(g.Skipped, record)
		}
		for _, f := range record.Fields {
			fields, bytes = fields+1, bytes+len(f.Text)
		}
		if len(g.Head) == headRecords || fields > 16*maxFields/shares || bytes > maxLine/shares {
			break
		}
	}
	return nil
}

// CommonWidth is the most frequent number of fields, the larger of two equally frequent, and how many records have it.
func CommonWidth(records []Record) (width, count int) {
	return mostFrequent(records, func(r Record) int { return len(r.Fields) })
}

// mostFrequent is the most frequent size above 0, the larger of two equally frequent, and how many records have it.
func mostFrequent(records []Record, sizeOf func(Record) int) (size, count int) {
	counts := map[int]int{}
	for _, record := range records {
		n := sizeOf(record)
		if counts[n]++; n > 0 && (counts[n] > count || counts[n] == count && n > size) {
			size, count = n, counts[n]
		}
	}
	return size, count
}
