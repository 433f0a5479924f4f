package part

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// KeepsEachChange reports whether every change of a feed becomes a version, and not just the last of its key.
func (t *Table) KeepsEachChange() bool { return t.Changes != nil && t.Changes.At != nil && !t.IsSCD1 }

// Ordering lists the columns that order changes, under a table alias.
func (t *Table) Ordering(alias string) []tsql.SQL {
	return tsql.Qualified(alias, model.Idents(t.Changes.Ordering()))
}

// Ties is true where the changes a and b have the same place in the order.
func (t *Table) Ties(a, b string) tsql.SQL {
	return tsql.Join(tsql.Each(model.Idents(t.Changes.Ordering()), func(c tsql.Ident) tsql.SQL { return c.Of(a) + " = " + c.Of(b) }), " AND ")
}

// IsNotNewer is true where the change a is older than b, or ties with it.
func (t *Table) IsNotNewer(a, b string) (test tsql.SQL) {
	for _, c := range slices.Backward(model.Idents(t.Changes.Ordering())) {
		if test == "" {
			test = c.Of(a) + " <= " + c.Of(b)
		} else {
			test = tsql.F("(%s < %s OR %[1]s = %[2]s AND %s)", c.Of(a), c.Of(b), test)
		}
	}
	return test
}

// IsDelete is true for a typed row of a feed that deletes its key. It is empty if none can.
func (t *Table) IsDelete() tsql.SQL {
	if t.Changes == nil || t.Changes.Operation == nil {
		return ""
	}
	op := t.Changes.Operation
	return rules.CompareWithList(op, sqltype.Comparable(op.Ident().Of(""), op.Type), "IN", t.Changes.Delete)
}

// CheckedInDeletes lists the names of the columns that must be valid even in a delete.
func (t *Table) CheckedInDeletes() []tsql.SQL {
	return tsql.Each(model.Names(slices.Concat(t.Key, t.Changes.Columns())), tsql.Literal)
}

// InUTC is the value of a date or time column as a point in time.
func InUTC(c *model.Column, value tsql.SQL) tsql.SQL {
	switch {
	case c.Type.Name == "datetimeoffset":
		value = "SWITCHOFFSET(" + value + ", '+00:00')"
	case c.Reading.TimeZone != "":
		// AT TIME ZONE raises an error within a day of the first and the last date.
		return tsql.F("CASE WHEN CAST(%[1]s AS date) BETWEEN '00010103' AND '99991229' "+
			"THEN CAST(SWITCHOFFSET(CAST(%[1]s AS datetime2(7)) AT TIME ZONE %s, '+00:00') AS datetime2(7)) ELSE CAST(%[1]s AS datetime2(7)) END",
			value, tsql.Literal(c.Reading.TimeZone))
	}
	return "CAST(" + value + " AS datetime2(7))"
}
