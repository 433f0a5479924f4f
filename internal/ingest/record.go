package ingest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/etlgen/etlgen/generator/slice"
)

// Kind is what a field of a workbook or a Parquet file holds. Every field of a text file is Text.
type Kind uint8

// The kinds of field. Failed and those after it hold no value.
const (
	Text         Kind = iota
	Number            // plain digits with a decimal point
	DateTime          // a date, a time or both, in ISO 8601
	Boolean           // true or false
	Bytes             // in hexadecimal, after 0x
	Failed            // an error such as #N/A
	Uncalculated      // a formula whose result was not saved
	Unreadable        // a Parquet list or map, or bytes that are not the text that they claim to be
	Unknown           // filled down from a malformed line
)

// Text is the line that skip_lines and footer are matched against. The cells of a worksheet are joined with tabs.
func (r Record) Text() string {
	if r.Raw == "" {
		return strings.Join(texts(r.Fields), "\t")
	}
	return strings.TrimRightFunc(r.Raw, isBlank)
}

// Field is one value of a record.
type Field struct {
	Text string
	Kind Kind
	// Shown, if not empty, is what a text column gets in place of Text, such as 01067 for the number 1067.
	Shown string
}

// Field returns the field at a position from 0, or a blank one past the record's end.
func (r Record) Field(position int) Field {
	if position == absent || position >= len(r.Fields) {
		return Field{}
	}
	return r.Fields[position]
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
	Skipped bool   // skip_lines says that it is not data
	HasBOM  bool   // it starts with a byte-order mark, as a file does that was joined to another
}

// size is the number of bytes in the fields.
func (r Record) size() (bytes int) {
	for _, f := range r.Fields {
		bytes += len(f.Text)
	}
	return bytes
}

func texts(fields []Field) []string { return slice.Map(fields, func(f Field) string { return f.Text }) }

// isSkipped reports whether a line matches one of the patterns of skip_lines, with or without its trailing blanks.
func isSkipped(line string, patterns []*regexp.Regexp) bool {
	trimmed := strings.TrimRightFunc(line, isBlank)
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool {
		return p.MatchString(line) || trimmed != line && p.MatchString(trimmed)
	})
}
