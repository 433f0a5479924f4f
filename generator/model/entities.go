package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/etlgen/etlgen/generator/tsql"
)

// addEntity registers a source, target or vault entity.
func (l *loader) addEntity(e *Entity, kind Kind, name string, spec entitySpec, at place) {
	*e = Entity{Kind: kind, Name: name, Was: spec.Was, Description: spec.Description, File: at.file.name, at: at, prefix: l.project.Prefix}
	e.Storage = l.storageOf(spec.Storage, at)
	l.entities[strings.ToLower(e.ID())] = e
}

func (l *loader) checkName(name string, at place) {
	switch {
	case name == "" || name != strings.TrimSpace(name):
		l.errorf(at, "a name must not be empty, or start or end with a blank")
	case strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }):
		l.errorf(at, "a name must not contain control characters")
	}
}

// checkIdentifier is checkName for a name that SQL Server gets as it is, without a prefix or suffix.
func (l *loader) checkIdentifier(name string, at place) {
	l.checkName(name, at)
	if tsql.Length(name) > tsql.MaxName {
		l.errorf(at, "shorten it to %d characters", tsql.MaxName)
	}
}

// own records the database objects of an entity, and reports a name that is too long or taken.
func (l *loader) own(e *Entity, objects ...tsql.Object) {
	longest := slices.MaxFunc(objects, func(a, b tsql.Object) int { return len(a.Name) - len(b.Name) })
	if excess := tsql.Length(string(longest.Name)) - tsql.MaxName; excess > 0 {
		l.errorf(e.at, "shorten the name by %d: %s would exceed SQL Server's limit of %d characters",
			excess, strings.Replace(longest.Plain(), e.Name, "<Name>", 1), tsql.MaxName)
	}
	for _, object := range objects {
		name := foldName(object.Plain())
		if other, taken := l.objects[name]; taken && other != e {
			l.errorf(e.at, "%s (%s) also generates an object named %s; rename one", other.ID(), l.where(other.at), object.Plain())
			return
		}
		l.objects[name] = e
	}
}

// generatorOf is the entity that generates a table or view, or nil.
func (l *loader) generatorOf(table tsql.Path) *Entity {
	return l.objects[foldName(table.Plain())]
}

// findEntity resolves a name such as source.Customer, or Customer among the given kinds, of which the first wins.
func (l *loader) findEntity(name string, at place, kinds ...Kind) *Entity {
	for _, kind := range kinds {
		if e := l.entities[strings.ToLower(string(kind)+"."+name)]; e != nil {
			return e
		}
	}
	if e := l.entities[strings.ToLower(name)]; e != nil && slices.Contains(kinds, e.Kind) {
		return e
	}
	var names []string
	for _, e := range sorted(l.entities) {
		if slices.Contains(kinds, e.Kind) {
			names = append(names, e.Name)
		}
	}
	wanted := kinds[0]
	if len(kinds) > 2 {
		wanted = "table"
	}
	l.errorf(at, "unknown %s %q%s", wanted, name, nearest(name, names))
	return nil
}

// findOnly is findEntity for a name that must fit only one entity, apart from except, which may be nil.
func (l *loader) findOnly(name string, at place, except *Entity, kinds ...Kind) *Entity {
	var matches []string
	for _, kind := range kinds {
		if e := l.entities[strings.ToLower(string(kind)+"."+name)]; e != nil && e != except {
			matches = append(matches, e.ID())
		}
	}
	if len(matches) > 1 {
		l.errorf(at, "%q is ambiguous; write %s", name, strings.Join(matches, " or "))
		return nil
	}
	return l.findEntity(cmp.Or(cmp.Or(matches...), name), at, kinds...)
}

// findTable is findEntity for sources and targets.
func (l *loader) findTable(name string, at place, kinds ...Kind) *Table {
	return l.tables[l.findEntity(name, at, kinds...)]
}

// findColumn resolves the name of a table's column. It returns nil for an unknown name.
func (l *loader) findColumn(t *Table, name string, at place) *Column {
	c := t.Column(name)
	if c == nil && len(t.Columns) > 0 {
		l.errorf(at, "%s has no column %q%s", t.ID(), name, nearest(name, Names(t.Columns)))
	}
	return c
}

// findColumns resolves names of a table's columns. It is nil when one is unknown or repeated.
func (l *loader) findColumns(t *Table, names []string, at place) []*Column {
	if len(names) == 0 {
		l.errorf(at, "name at least one column")
	}
	var columns []*Column
	for _, name := range names {
		switch c := l.findColumn(t, name, at); {
		case slices.Contains(columns, c):
			l.errorf(at, "%s is named twice", name)
		case c != nil:
			columns = append(columns, c)
		}
	}
	if len(columns) < len(names) {
		return nil
	}
	return columns
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return foldName(other) == foldName(name) })
}

func (l *loader) parsePath(name string, at place) tsql.Path {
	table, err := tsql.ParsePath(name)
	l.check(err, at)
	return table
}
