package model

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// predicate validates a user's WHERE clause. If e is not nil, it runs after the tables that the clause reads, where possible.
func (l *loader) predicate(e *Entity, text string, at place) tsql.SQL {
	sql, err := usersql.Predicate(text)
	l.check(err, at)
	if usersql.Mentions(sql, "@Since") {
		l.errorf(at, "@Since is available only in the SELECT of a delta target")
	}
	if e != nil {
		l.later = append(l.later, func() { l.dependOnTables(e, usersql.Tables(sql), false, at) })
	}
	return sql
}

// ownerOf is the entity that fills a table: one of the process's own, or one that a target loads. Otherwise it is nil.
func (l *loader) ownerOf(table tsql.Path) *Entity {
	if loaders := l.targetsLoading(table); loaders != nil {
		return loaders[0]
	}
	return l.generatorOf(table)
}

// layerSchema matches the schema of a layer under any prefix. It asks for capitals where import2 or edv would match too.
var layerSchema = regexp.MustCompile(`(^|_)(?i:E0|E1|T1|T2|L1|L2|DV)$|(T2|L2|DV)$`)

// isOtherProjects reports whether a table lies in a layer of another project, in this database or another.
func (l *loader) isOtherProjects(table tsql.Path) bool {
	return len(table) > 1 && layerSchema.MatchString(string(table[len(table)-2])) && l.ownerOf(table) == nil
}

// dependOnTables makes e run after the entities that fill some tables. Where binding is false, it does so only if that closes no cycle.
func (l *loader) dependOnTables(e *Entity, tables []tsql.Path, binding bool, at place) {
	stored := strings.Fields(l.project.Prefix.Apply("T2 L2 DV"))
	depend := func(owner *Entity) {
		if binding {
			e.dependOn(owner)
		} else {
			l.preferred = append(l.preferred, edge{e, owner})
		}
	}
	for _, table := range tables {
		isStored := len(table) == 2 && indexFold(stored, string(table[0])) >= 0
		switch owner, loaders := l.ownerOf(table), l.targetsLoading(table); {
		case slices.Contains(loaders, e):
		case loaders != nil:
			for _, target := range loaders {
				depend(target)
				l.readings = append(l.readings, edge{e, target})
			}
		case isStored && owner == nil:
			l.errorf(at, "no source, target or vault table generates %s%s", table.Plain(),
				nearest(table.Plain(), slices.Sorted(maps.Keys(l.objects))))
		case isStored:
			depend(owner)
		case l.tables[owner] != nil:
			l.tables[owner].stageAllFor(table)
		case l.isOtherProjects(table):
			e.readsOtherProject = true
		}
	}
}

// setInputs lists the tables that a target reads, and marks those whose changes its SELECT finds by @Since.
func (l *loader) setInputs(t *Table, spec *targetSpec, at place) {
	tables := slices.Concat(usersql.Tables(tsql.SQL(spec.Select)), usersql.Tables(t.Filter))
	for _, table := range tables {
		in := Input{Table: table, Owner: l.generatorOf(table), FollowsSince: len(tables) == 1 && spec.Since == nil}
		t.Target.Inputs = append(t.Target.Inputs, in)
	}
	for _, function := range usersql.Functions(tsql.SQL(spec.Select)) {
		if !slices.ContainsFunc(tables, func(table tsql.Path) bool { return slices.Equal(table, function) }) {
			t.Target.Inputs = append(t.Target.Inputs, Input{Table: function, FollowsSince: true})
		}
	}
	if spec.Since != nil && !t.Target.UsesSince {
		l.errorf(at, "the SELECT does not use @Since; remove this, or compare these tables with @Since")
	}
	for _, name := range spec.Since {
		var known []string
		found := false
		for i, in := range t.Target.Inputs {
			names := []string{in.Table.Plain()}
			if in.Owner != nil {
				names = append(names, in.Owner.ID(), in.Owner.Name)
			}
			if known = append(known, names[len(names)-1]); indexFold(names, name) >= 0 {
				t.Target.Inputs[i].FollowsSince, found = true, true
			}
		}
		if !found {
			l.errorf(at, "the SELECT does not read %q%s", name, nearest(name, known))
		}
	}
	for _, in := range t.Target.Inputs {
		if t.Target.UsesSince && in.FollowsSince && l.isOtherProjects(in.Table) {
			l.errorf(at, "@Since counts the jobs of this project, and %s has those of another; read all its rows, or copy it with a table source",
				in.Table.Plain())
		}
	}
}
