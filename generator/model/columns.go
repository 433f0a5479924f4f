package model

import (
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// Column is a declared column.
type Column struct {
	Name        string
	Was         string
	Description string
	Type        tsql.Type
	Reading     sqltype.Reading
	Prepare     tsql.SQL // the user's expression, whose result is converted in place of the delivered text

	From     string // a header, a path, a column of the table or SELECT, or #ordinal, #key, #value, #file
	Position int    // 1-based, in place of From
	Level    int    // 1-based index into Source.Rows
	Placement
	Aliases     []string // further headers or paths
	Default     string   // Prepare gives it for a blank value
	FillDown    bool
	Optional    bool
	SourceType  tsql.Type // of a database source's column in E1
	SourceIsXML bool      // it is xml there, and text in E1

	IsKey         bool
	Required      bool
	CaseSensitive bool
	Untracked     bool
	MayBeEmpty    bool
	Sensitive     bool // declared with sensitive = true
	Harmless      bool // declared with sensitive = false
	Masked        bool // its values stay out of the logs

	Severity Severity // of Allowed and Required
	Allowed

	Resolve *Resolve // of a target's column: a lookup or a foreign key
	Load    LoadMode
}

// Allowed holds the rules that a column's value must keep.
type Allowed struct {
	OneOf    []Value
	Min, Max *Value
	Pattern  string
	Spelling string
}

// Value is a constant from the metadata, checked against its column's type.
type Value struct {
	Text string   // as a message shows it
	SQL  tsql.SQL // of the column's type
}

// Check is a user's rule.
type Check struct {
	Name     string
	Column   *Column // may be nil
	Where    tsql.SQL
	Message  string
	Severity Severity
}

// Cardinality limits how many rows of a delivery share the values of some columns.
type Cardinality struct {
	Columns  []*Column
	Min, Max int // 0: no bound
	Severity Severity
}

// Reference says that some columns hold the key of a live row of Parent.
type Reference struct {
	Columns  []*Column
	Parent   *Table
	Severity Severity
}

// Where returns the columns that pass a test.
func Where(columns []*Column, keep func(*Column) bool) []*Column { return slice.Filter(columns, keep) }

// Idents lists the columns' names for SQL.
func Idents(columns []*Column) []tsql.Ident { return slice.Map(columns, (*Column).Ident) }

// IsSelfReference reports whether the column points at another row of its own target.
func (c *Column) IsSelfReference() bool { return c.Resolve != nil && c.Resolve.Self }

// ValueReading is how the column's value is typed. The formats of a looked-up column describe its code, not the result.
func (c *Column) ValueReading() sqltype.Reading {
	if c.Resolve == nil {
		return c.Reading
	}
	r := c.Reading
	return sqltype.Reading{
		Type: c.Type, DecimalSeparator: ".", FromValues: true, KeepEmpty: r.KeepEmpty, Trim: r.Trim, Round: r.Round, TimeZone: r.TimeZone,
	}
}

// Prepared is the column of T1 or L1 that holds the result of Prepare.
func (c *Column) Prepared() tsql.Ident { return tsql.Ident(c.Name + "_Prepared") }

// ValueText is the column of T1 or L1 whose text is converted.
func (c *Column) ValueText() tsql.Ident {
	switch {
	case c.Resolve != nil:
		return c.Found()
	case c.Prepare != "":
		return c.Prepared()
	default:
		return c.Delivered()
	}
}

// PrepareReads returns the columns whose delivered text c.Prepare reads.
func (c *Column) PrepareReads(columns []*Column) []*Column {
	return Where(columns, func(other *Column) bool { return usersql.Mentions(c.Prepare, string(other.Delivered())) })
}

// Names lists the columns' names.
func Names(columns []*Column) []string {
	return slice.Map(columns, func(c *Column) string { return c.Name })
}
