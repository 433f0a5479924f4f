package part

import (
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// ScopeHash is the hash of the scope columns under a table alias.
func (t *Table) ScopeHash(alias string) tsql.SQL {
	return sqltype.KeyHash(model.Fields(t.Scope, alias))
}

// RowHashOf is RowHash under a table alias.
func (t *Table) RowHashOf(alias string) tsql.SQL { return sqltype.RowHash(t.Fields(alias, false)) }

// SharedHash is the row hash of those values of the row a for which the row b has one.
func (t *Table) SharedHash(a, b string) tsql.SQL {
	fields := t.Fields(a, false)
	for i, f := range t.Fields(b, false) {
		fields[i].Value = "CASE WHEN " + f.Value + " IS NOT NULL THEN " + fields[i].Value + " END"
	}
	return sqltype.RowHash(fields)
}

// OccurrenceText spells the row hash of the occurrence o, from which a row without a key gets its key hash.
func (t *Table) OccurrenceText() tsql.SQL {
	return sqltype.TextOfKnown("o.[RowHash]", tsql.HashType, tsql.HashType)
}

// RowHash is the hash of the tracked columns.
func (t *Table) RowHash() tsql.SQL { return t.RowHashOf("") }

// UntrackedHash is the hash of the other attributes.
func (t *Table) UntrackedHash(alias string) tsql.SQL { return sqltype.RowHash(t.Fields(alias, true)) }

// Fields lists the tracked or the untracked attributes, ready to be hashed.
func (t *Table) Fields(alias string, untracked bool) []tsql.Field {
	var fields []tsql.Field
	for _, c := range t.Columns {
		if !c.IsKey && c.Untracked == untracked {
			fields = append(fields, storedField(c, alias))
		}
	}
	if untracked {
		fields = append(fields, searchFields(t.Table, alias)...)
	}
	return fields
}
