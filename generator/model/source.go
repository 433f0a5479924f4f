package model

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// FooterRows names the group of a footer's pattern that holds the number of rows.
const FooterRows = "rows"

// Source says where a source's rows come from.
type Source struct {
	Files         FilePattern // chooses the members of a zip archive where Members is empty and it matches some
	Members       string      // a pattern for names in a zip archive
	MaxUnpackedMB int         // 0: the default

	IsFixedWidth bool
	Encoding     string // empty: UTF-8
	Separator    string // empty: the one under which the declared names match
	Quote        string // empty: the double quote
	NoQuote      bool
	Escape       string
	Multiline    bool // quotes that span lines are never taken for stray ones

	NoHeader    bool
	HeaderLines []int // ascending; empty: the line on which the declared names match
	SkipLines   []*regexp.Regexp
	SkipFooter  int
	Footer      *regexp.Regexp
	Sheet       string // a name or a pattern
	Unpivot     *Unpivot

	Rows       []string // the paths of the nested levels of a document
	MayBeEmpty bool     // an inner level may be missing from a whole delivery
	Namespaces map[string]string
	Document   *Table // whose E0 holds the documents: the table itself, or the one that `document` names
	Table      tsql.Path
	Watermark  *Watermark // nil: every run copies the whole table
}

// UnpackLimit is the number of bytes to which a file may unpack.
func (s Source) UnpackLimit() int64 { return int64(cmp.Or(s.MaxUnpackedMB, 1024)) << 20 }

// Unpivot turns each undeclared column of a file into a row.
type Unpivot struct {
	Names []*Column // one for the whole header, or one for each of its rows
	Value *Column
}

// Placement locates a column in a file when a single header name is not enough.
type Placement struct {
	Groups    []string // the headers above From, in a header of several rows
	Span      Span     // the characters of a fixed-width line
	CellRow   int      // the line of the one value that all rows get; Position or Span says where on it
	Unpivoted bool     // Source.Unpivot fills the column
}

// Span is a range of characters, counted from 1. The zero value is none.
type Span struct{ First, Last int }

func (s Span) String() string { return fmt.Sprintf("%d-%d", s.First, s.Last) }

// HasHeader reports whether a column of a row file is found by its header.
func (c *Column) HasHeader() bool {
	return c.Position == 0 && c.Span == Span{} && !c.Unpivoted && c.From != FromFile && c.From != FromOrdinal && c.From != FromSheet
}

// Origin describes to a reader where the column's values come from.
func (c *Column) Origin() string {
	switch {
	case c.Unpivoted:
		return "unpivot"
	case c.CellRow > 0:
		return c.From
	case c.Span != Span{}:
		return "characters " + c.Span.String()
	case c.Position > 0:
		return fmt.Sprint("field ", c.Position)
	case len(c.Groups) > 0:
		return strings.Join(c.Groups, " › ") + " › " + c.From
	}
	return c.From
}

// The special values of `from`.
const (
	FromFile    = "#file"    // the file's name
	FromSheet   = "#sheet"   // the worksheet's name
	FromOrdinal = "#ordinal" // the row's place among its siblings, from 1
	FromKey     = "#key"     // the name of the JSON member or XML element that is the row
	FromValue   = "#value"   // the item itself, if it is a scalar
)

// QuoteCharacter is empty for files without quotes.
func (s Source) QuoteCharacter() string {
	if s.Quote == "" && !s.NoQuote {
		return `"`
	}
	return s.Quote
}

// CheckSeparator returns an error if Separator cannot be used.
func (s Source) CheckSeparator() error {
	switch {
	case s.Separator == `\t`:
		return errors.New(`write a tab as "\t", in double quotes`)
	case s.Separator == "" || strings.ContainsAny(s.Separator, "\r\n"+s.QuoteCharacter()+s.Escape):
		return errors.New("must not be empty, or contain the quote character, the escape character or a line end")
	}
	return nil
}

// Format is how a table's rows arrive.
type Format string

// The formats. Select is that of every target.
const (
	CSV     Format = "csv"
	Fixed   Format = "fixed"
	XLSX    Format = "xlsx"
	Parquet Format = "parquet"
	JSON    Format = "json"
	XML     Format = "xml"
	DBTable Format = "table"
	Select  Format = "select"
)

// IsDocument reports whether deliveries are stored whole in E0.
func (f Format) IsDocument() bool { return f == JSON || f == XML }

// IsPulled reports whether a run fetches the rows itself.
func (f Format) IsPulled() bool { return f == DBTable || f == Select }

// IsRowFile reports whether deliveries are files that ingest splits into rows.
func (f Format) IsRowFile() bool { return f == CSV || f == Fixed || f == XLSX || f == Parquet }
