package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// The columns that a target with a source gets without declaring them.
const (
	changedAtColumn = "_ChangedAt"
	isGoneColumn    = "_IsGone"
)

// expandSource returns the target that `source` stands for: a delta with a SELECT, a key, changes and typed columns.
// The declared columns get their inherited settings too, so that a diff shows them. It returns nil after a mistake.
func (l *loader) expandSource(t *Table, declared *targetSpec, at place) *targetSpec {
	mistakes, spec := len(l.problems), *declared
	for _, key := range []string{"select", "select_file", "since", "delivery", "key", "scope", "changes"} {
		if at.key(key).isSet() {
			l.errorf(at.key(key), "follows from source; remove one of the two")
		}
	}
	source := l.findTable(spec.Source, at.key("source"), SourceKind)
	keepsVersions := spec.Load != nil && spec.Load.History != nil
	switch {
	case source == nil || source.HasKey() && source.Key == nil:
		return nil
	case !source.HasKey():
		l.errorf(at.key("source"), "%s has no key, which a target needs; write a select and a key instead", source.ID())
	case keepsVersions && source.IsSCD1:
		l.errorf(at.key("source"), `%s has history = "scd1", so it keeps no versions for load.history`, source.ID())
	}
	query := &sourceQuery{root: &reached{table: source, alias: "s"}}
	for i := range declared.Columns {
		l.takeFromSource(query, &declared.Columns[i], at.key("columns").index(i))
	}
	spec.Columns = slices.Clone(declared.Columns)
	for i, c := range declared.Columns {
		hasTime := func(other targetColumnSpec) bool {
			return strings.EqualFold(other.Name, c.Resolve.At) || other.takes(c.Resolve.At)
		}
		if c.Resolve != nil && c.Resolve.At != "" && !slices.ContainsFunc(spec.Columns, hasTime) {
			time := targetColumnSpec{columnSpec: columnSpec{Name: c.Resolve.At}, Load: "never"}
			l.takeFromSource(query, &time, at.key("columns").index(i).key("resolve").key("at"))
			spec.Columns = append(spec.Columns, time)
		}
	}
	spec.Key = nil
	for _, key := range source.Key {
		c := slice.Find(spec.Columns, func(c targetColumnSpec) bool { return c.takes(key.Name) })
		if spec.Key = append(spec.Key, c.Name); c.Name == "" {
			l.errorf(at.key("columns"), "add %q, since it is part of the key of %s", key.Name, source.ID())
		}
	}
	if len(l.problems) > mistakes {
		return nil
	}
	addHidden := func(name, of string) {
		column := columnSpec{Name: name, Type: of, Sensitive: new(false), readingSpec: readingSpec{TimeZone: new("")}}
		spec.Columns = append(spec.Columns, targetColumnSpec{columnSpec: column, Load: "never"})
	}
	if keepsVersions || source.CanDelete() {
		spec.Changes = &changesSpec{Operation: isGoneColumn, Delete: []scalar{"true"}}
		addHidden(isGoneColumn, "bit")
	}
	if keepsVersions {
		spec.Changes.At = changedAtColumn
		addHidden(changedAtColumn, "datetime2(7)")
	}
	t.Target.Source, t.Target.ReadsVersions = source, keepsVersions
	spec.Delivery, spec.Select = "delta", string(query.sql(keepsVersions))
	for _, r := range query.root.all() {
		spec.Since = append(spec.Since, r.table.ID())
		r.addIndexes(keepsVersions)
	}
	return &spec
}

// takes reports whether the column is, without a lookup, what a path leads to.
func (c targetColumnSpec) takes(path string) bool {
	return c.Resolve == nil && c.Lookup == "" && strings.EqualFold(c.paths()[0], path)
}

func (c targetColumnSpec) paths() []string {
	if len(c.From) == 0 {
		return []string{c.Name}
	}
	return c.From
}

// takeFromSource selects what a column reads, and gives it the settings that it leaves open.
func (l *loader) takeFromSource(query *sourceQuery, c *targetColumnSpec, at place) {
	var from *Column
	for _, path := range c.paths() {
		var owner *reached
		if owner, from = l.follow(query.root, path, at); from == nil {
			return
		}
		query.selects(path, owner, from)
		if c.Sensitive == nil && from.Sensitive {
			c.Sensitive = new(true)
		}
		if c.TrackChanges == nil && from.Untracked {
			c.TrackChanges = new(false)
		}
	}
	if c.Resolve != nil || c.Lookup != "" {
		if c.Type = cmp.Or(c.Type, l.identityTypeOf(c.Resolve)); c.Type == "" {
			l.errorf(at, "type is missing. Only a resolve that takes an identity has it from its target.")
		}
		return
	}
	c.Type, c.Description = cmp.Or(c.Type, from.Type.String()), cmp.Or(c.Description, from.Description)
	if c.Sensitive == nil && from.Harmless {
		c.Sensitive = new(false)
	}
	inherit(&c.readingSpec, &readingSpec{CaseSensitive: &from.CaseSensitive, TimeZone: &from.Reading.TimeZone})
}

// identityTypeOf is the type of the identity that a resolve takes, or empty. Its target may not have been added yet.
func (l *loader) identityTypeOf(r *resolveSpec) string {
	for _, f := range l.files {
		for name, parent := range f.spec.Target {
			if r != nil && indexFold([]string{name, "target." + name}, r.Target) >= 0 && parent.Load != nil && parent.Load.Identity != nil {
				if column, of := parent.Load.Identity.declared(); r.Take == "" || strings.EqualFold(r.Take, column) {
					return of
				}
			}
		}
	}
	return ""
}

// follow finds the column at the end of a path such as CategoryId.Name. A step is a column with references, or the source it leads to.
func (l *loader) follow(from *reached, path string, at place) (*reached, *Column) {
	step, rest, hasSteps := strings.Cut(path, ".")
	t := from.table
	if !hasSteps || t.Column(path) != nil {
		return from, l.findColumn(t, path, at)
	}
	ways := slices.DeleteFunc(slices.Clone(t.References), func(r Reference) bool {
		return indexFold(Names(r.Columns), step) < 0 && (t.Column(step) != nil || !strings.EqualFold(r.Parent.Name, step))
	})
	if own := slices.IndexFunc(ways, func(r Reference) bool { return slices.Equal(r.Columns, []*Column{t.Column(step)}) }); own >= 0 {
		ways = ways[own : own+1]
	}
	switch {
	case len(ways) == 1:
		return l.follow(from.reach(ways[0], step), rest, at)
	case len(ways) > 1:
		l.errorf(at, "%s stands for several references of %s; name a column that only one of them has", step, t.ID())
	case l.findColumn(t, step, at) != nil:
		l.errorf(at, "%s of %s references no source, so no path leads on from it; give it references", step, t.ID())
	}
	return nil, nil
}
