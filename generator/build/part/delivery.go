package part

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// TypedText spells the typed value of a column for a person.
func TypedText(c *model.Column, alias string) tsql.SQL {
	return sqltype.TextOfKnown(c.Ident().Of(alias), c.Type, c.Type)
}

// Label shows the typed values of some columns side by side, as far as they may be logged.
func Label(columns []*model.Column, alias string) tsql.SQL {
	values := tsql.Each(columns, func(c *model.Column) tsql.SQL { return LoggedValue(c, TypedText(c, alias)) })
	if len(values) == 1 {
		return values[0]
	}
	return "CONCAT(\n    " + tsql.Join(values, ", N' | ',\n    ") + ")"
}

// ScopeHash is the hash of the scope columns under a table alias.
func (t *Table) ScopeHash(alias string) tsql.SQL {
	return sqltype.KeyHash(model.Fields(t.Scope, alias))
}

// ScopeDefinition changes with anything that changes the hash of a scope.
func (t *Table) ScopeDefinition() string { return tsql.Digest(t.ScopeHash("")) }

// RowHashOf is RowHash under a table alias.
func (t *Table) RowHashOf(alias string) tsql.SQL { return sqltype.RowHash(t.Fields(alias, false)) }

// OccurrenceText spells the row hash of the occurrence o, from which a row without a key gets its key hash.
func (t *Table) OccurrenceText() tsql.SQL {
	return sqltype.TextOfKnown("o.[RowHash]", tsql.HashType, tsql.HashType)
}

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
	compared := func(value tsql.SQL) tsql.SQL { return value }
	if op.Type.Family() == tsql.Characters {
		compared = func(value tsql.SQL) tsql.SQL { return tsql.Fold(tsql.AsUnicode(value)) }
		if op.CaseSensitive {
			compared = func(value tsql.SQL) tsql.SQL { return tsql.AsUnicode(value) + " COLLATE " + tsql.Binary }
		}
	}
	values := tsql.Each(t.Changes.Delete, func(v model.Value) tsql.SQL { return compared(v.SQL) })
	return compared(op.Ident().Of("")) + " IN (\n    " + tsql.Join(values, ",\n    ") + ")"
}

// CheckedInDeletes lists the names of the columns that must be sound even in a delete.
func (t *Table) CheckedInDeletes() []tsql.SQL {
	return tsql.Each(model.Names(slices.Concat(t.Key, t.Changes.Columns())), tsql.Literal)
}
