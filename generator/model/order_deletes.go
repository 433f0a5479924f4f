package model

import "slices"

// RemovesRows reports whether a target deletes rows from the user's table. A run defers that until the target's children have run.
func (t *Table) RemovesRows() bool {
	return t.Target.Load != nil && t.Target.Load.OnDelete == Delete || t.Rewinds()
}

// orderDeletes lets the SQL that names a target's table see the deletes of the same run. The other tables that depend on
// a target are its children. They may point at the deleted rows, so the order is: children, deletes, readers.
func (l *loader) orderDeletes() {
	children := map[*Entity][]*Table{}
	for _, t := range l.project.Tables {
		for _, parent := range t.DependsOn {
			if t.resolvesAgainst(parent) || !slices.Contains(l.readings, edge{&t.Entity, parent}) {
				children[parent] = append(children[parent], t)
			}
		}
	}
	var await func(reader, parent *Entity)
	await = func(reader, parent *Entity) {
		target := l.tables[parent]
		if slices.Contains(reader.Awaits, parent) {
			return
		}
		follows := func(child *Table) bool { return child.reaches(reader, map[*Entity]bool{}) }
		if i := slices.IndexFunc(children[parent], func(c *Table) bool { return c.resolvesAgainst(parent) && follows(c) }); i >= 0 {
			// The rows that an undo withdraws may stay until the end of the run.
			if target.Target.Load.OnDelete == Delete {
				l.errorf(reader.at, "its SQL must see the deletes in %s, but they wait for %s, which resolves against that table; "+
					"read the target's view %s instead", target.Target.Load.Table.Plain(), children[parent][i].ID(), target.Current().Plain())
			}
			return
		}
		reader.Awaits = append(reader.Awaits, parent)
		for _, child := range children[parent] {
			if !follows(child) {
				reader.dependOn(&child.Entity)
				await(reader, &child.Entity)
			}
		}
	}
	for _, reading := range l.readings {
		if slices.Contains(reading.from.DependsOn, reading.to) {
			await(reading.from, reading.to)
		}
	}
}

func (t *Table) resolvesAgainst(parent *Entity) bool {
	return slices.ContainsFunc(t.Columns, func(c *Column) bool {
		return c.Resolve != nil && c.Resolve.Lookup == nil && c.Resolve.Owner == parent
	})
}
