package model

import (
	"slices"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Where keeps the columns that pass a test.
func Where(columns []*Column, keep func(*Column) bool) []*Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return !keep(c) })
}

// Idents lists the columns' names for SQL.
func Idents(columns []*Column) []tsql.Ident {
	names := make([]tsql.Ident, len(columns))
	for i, c := range columns {
		names[i] = c.Ident()
	}
	return names
}

// IsSelfReference reports whether the column points at another row of its own target.
func (c *Column) IsSelfReference() bool { return c.Resolve != nil && c.Resolve.Self }

// ValueReading is how the column's value is typed. What a lookup finds is a value, however the code was written.
func (c *Column) ValueReading() sqltype.Reading {
	if c.Resolve == nil {
		return c.Reading
	}
	r := c.Reading
	return sqltype.Reading{Type: c.Type, DecimalSeparator: ".", FromValues: true, KeepEmpty: r.KeepEmpty, Trim: r.Trim, Round: r.Round, TimeZone: r.TimeZone}
}

// Rule is the name under which a failed search is logged.
func (r *Resolve) Rule() string {
	if r.Lookup != nil {
		return "lookup"
	}
	return "resolve"
}
