package model

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// addTimeColumns finds the column that each resolve names in at. One that only the SELECT has is added, and never loaded.
func (l *loader) addTimeColumns(t *Table, spec *targetSpec, at place) {
	for i, declared := range spec.Columns {
		c := t.Columns[i]
		if c.Resolve == nil || declared.Resolve == nil || declared.Resolve.At == "" {
			continue
		}
		name, here := declared.Resolve.At, at.key("columns").index(i).key("resolve").key("at")
		time := cmp.Or(t.Column(name), slice.Find(t.Columns, func(other *Column) bool {
			return other.Resolve == nil && other.Prepare == "" && strings.EqualFold(other.From, name)
		}))
		if time == nil {
			time = l.addColumn(t, &columnSpec{Name: name, Type: "datetime2(7)"}, &spec.readingSpec, here)
			time.Load = Never
		}
		if time.Resolve != nil || time.Type.Name != "" && !time.Type.HasDate() {
			l.errorf(here, "%s must be a date or a date and time that the SELECT returns", time.Name)
		}
		c.Resolve.At = time
	}
}

// checkAtAndDefault validates a resolve's at and default. It must run after the searched table is known.
func (l *loader) checkAtAndDefault(t *Table, c *Column, spec *resolveSpec, at place) {
	r := c.Resolve
	if r.Default = (*string)(spec.Default); r.Default != nil {
		l.constant(c.Type, *spec.Default, at.key("default"))
		l.needUnknown(r, at.key("default"))
	}
	switch {
	case r.Self && (r.At != nil || r.Default != nil):
		l.errorf(at, "a resolve against the same target cannot have at or default, because it is linked during the load")
	case r.At == nil || r.Target == nil && spec.Target != "":
	case !r.MatchesKey():
		l.errorf(at.key("at"), "at picks among the versions of a key, so it needs a target that is matched by its key, without a filter")
	case r.Target.IsSCD1:
		l.errorf(at.key("at"), `%s has history = "scd1", so it keeps no versions to pick from`, r.Target.ID())
	case r.TakesIdentity() && !r.Target.LoadsHistory():
		l.errorf(at.key("at"), "all versions of %s share one row of its table; give it load.history, or remove at", r.Target.ID())
	}
	// The table's references are resolved after its columns.
	l.later = append(l.later, func() {
		if obstacle := followObstacle(t, c); obstacle != "" && slices.Contains(t.Followed(), c) {
			l.errorf(at, "with at or default, %s can change in rows that the SELECT does not return again, so it cannot %s; "+
				`remove that, or use delivery = "full" without a scope`, c.Name, obstacle)
		}
	})
}

// followObstacle names a use of the column that prevents correcting its value in stored rows. It is empty if there is none.
func followObstacle(t *Table, c *Column) string {
	isNamed := func(sql tsql.SQL) bool {
		return slices.ContainsFunc([]tsql.Ident{c.Ident(), c.Found(), c.Matches()}, func(name tsql.Ident) bool {
			return usersql.Mentions(sql, string(name))
		})
	}
	switch {
	case c.IsKey || slices.Contains(t.Scope, c) || t.Changes != nil && slices.Contains(t.Changes.Columns(), c):
		return "be part of the key, the scope or changes"
	case isNamed(t.Filter):
		return "be named in the filter"
	case c.Load == InsertOnly:
		return `have load = "insert"`
	case !reflect.ValueOf(c.Allowed).IsZero(),
		slices.ContainsFunc(t.Checks, func(check Check) bool { return isNamed(check.Where) }),
		slices.ContainsFunc(t.References, func(r Reference) bool { return slices.Contains(r.Columns, c) }),
		slices.ContainsFunc(t.Cardinalities, func(r Cardinality) bool { return slices.Contains(r.Columns, c) }):
		return "have any rule except required"
	}
	return ""
}
