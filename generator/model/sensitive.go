package model

import "slices"

// maskColumns decides whose values stay out of the logs. No value is traced through a SELECT or a malformed line:
// a table that can see a sensitive column has all its columns masked, except those declared with sensitive = false.
func (l *loader) maskColumns() {
	if !slices.ContainsFunc(l.project.Tables, l.bringsSensitive) {
		return
	}
	for grew := true; grew; {
		grew = false
		for _, e := range l.project.Order {
			if !e.SeesSensitive && l.seesSensitive(e) {
				e.SeesSensitive, grew = true, true
			}
		}
	}
	for _, t := range l.project.Tables {
		for _, c := range t.Columns {
			c.Masked = t.SeesSensitive && !c.Harmless
		}
	}
}

// bringsSensitive is true also for a table that reads another project, since any of that project's columns may be sensitive.
func (l *loader) bringsSensitive(t *Table) bool {
	return slices.ContainsFunc(t.Columns, isSensitive) || t.readsOtherProject || l.isOtherProjects(t.Source.Table)
}

func isSensitive(c *Column) bool { return c.Sensitive }

func (l *loader) seesSensitive(e *Entity) bool {
	t := l.tables[e]
	switch {
	case t == nil:
		return slices.ContainsFunc(e.DependsOn, l.holdsSensitive)
	case l.bringsSensitive(t):
		return true
	case t.Kind == TargetKind:
		// A view or function of the user's may read anything.
		return slices.ContainsFunc(e.DependsOn, l.holdsSensitive) ||
			slices.ContainsFunc(t.Target.Inputs, func(in Input) bool { return in.Owner == nil || l.holdsSensitive(in.Owner) })
	case t.Format == DBTable && l.holdsSensitive(l.ownerOf(t.Source.Table)):
		return true
	case t.Format.IsDocument() && slices.ContainsFunc(l.project.Tables, func(other *Table) bool {
		return other.Source.Document == t.Source.Document && other.SeesSensitive
	}):
		return true
	}
	return slices.ContainsFunc(t.References, func(r Reference) bool { return l.hasSensitiveKey(r.Parent, map[*Table]bool{}) })
}

// holdsSensitive is false for a table that sees sensitive values but declares every column of its own harmless.
func (l *loader) holdsSensitive(e *Entity) bool {
	if t := l.tables[e]; t != nil && !slices.ContainsFunc(t.Columns, func(c *Column) bool { return !c.Harmless }) {
		return false
	}
	return e != nil && e.SeesSensitive
}

// hasSensitiveKey follows the references that are part of the key.
func (l *loader) hasSensitiveKey(t *Table, seen map[*Table]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	return slices.ContainsFunc(t.Key, isSensitive) || slices.ContainsFunc(t.References, func(r Reference) bool {
		return slices.ContainsFunc(r.Columns, func(c *Column) bool { return c.IsKey && !c.Harmless }) && l.hasSensitiveKey(r.Parent, seen)
	})
}
