package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/usersql"
)

// inheritUntracked stops tracking the columns that a target with ordered changes takes from an untracked column.
// Such a value is overwritten without a new time, which would otherwise be a second change that ties with the first.
func (l *loader) inheritUntracked() {
	for _, e := range l.project.Order {
		t := l.tables[e]
		if t == nil || t.Kind != TargetKind || t.Target.Source != nil || !t.IsOrdered() {
			continue
		}
		for _, c := range t.Columns {
			from := []string{c.From}
			if c.Resolve != nil {
				from = c.Resolve.From
			}
			if !c.IsKey && !slices.Contains(t.Changes.Columns(), c) {
				c.Untracked = c.Untracked || slices.ContainsFunc(from, func(output string) bool { return l.selectsUntracked(t, output) })
			}
		}
	}
}

// selectsUntracked reports whether a column of the target's SELECT is, unchanged, an untracked column of a history.
func (l *loader) selectsUntracked(t *Table, output string) bool {
	return slices.ContainsFunc(t.DependsOn, func(e *Entity) bool {
		parent := l.tables[e]
		return parent != nil && slices.ContainsFunc(parent.Columns, func(c *Column) bool {
			return c.Untracked && t.Selects(output, parent, c)
		})
	})
}

// Selects reports whether a column of the target's SELECT is certain to be, unchanged, a column of another table's history.
func (t *Table) Selects(output string, parent *Table, c *Column) bool {
	if t.Target.Source != nil {
		return t.Target.Source == parent && strings.EqualFold(output, c.Name)
	}
	return usersql.ReturnsColumn(t.Target.Select, output, parent.Current(), c.Name) ||
		usersql.ReturnsColumn(t.Target.Select, output, parent.History(), c.Name)
}
