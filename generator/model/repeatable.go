package model

import (
	"slices"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// setRepeatable finds out whether the result of a target's run follows from stored histories alone. It does not where the
// target reads something whose changes no job shows: a table of the user's, the clock, or a working table of the process.
func (l *loader) setRepeatable(t *Table) {
	pieces := []tsql.SQL{t.Target.Query(), t.Filter}
	for _, check := range t.Checks {
		pieces = append(pieces, check.Where)
	}
	var tables []tsql.Path
	for _, c := range t.Columns {
		pieces = append(pieces, c.Prepare)
		if r := c.Resolve; r != nil {
			if pieces = append(pieces, r.Filter); r.Table != nil {
				tables = append(tables, r.Table)
			}
		}
	}
	for _, sql := range pieces {
		if !usersql.IsRepeatable(sql) || usersql.Mentions(sql, "_ToLoad") {
			return
		}
		tables = slices.Concat(tables, usersql.Tables(sql), usersql.Functions(sql))
	}
	for _, table := range tables {
		owner := l.storedIn(table)
		if owner == nil {
			return
		}
		t.Target.Reads = append(t.Target.Reads, owner)
	}
	t.Target.IsRepeatable = true
}

// storedIn is the entity whose history a table or view shows, or nil.
func (l *loader) storedIn(table tsql.Path) *Entity {
	owner := l.generatorOf(table)
	// The load writes a self-reference, and no job counts that as a change.
	if t := l.tables[owner]; t != nil && (slices.ContainsFunc(t.Columns, (*Column).IsSelfReference) ||
		indexFold([]string{t.History().Plain(), t.Current().Plain(), t.AsOf().Plain()}, table.Plain()) < 0) {
		return nil
	}
	return owner
}
