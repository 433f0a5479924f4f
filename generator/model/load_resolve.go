package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// search reads how a table of the user's is searched.
func (l *loader) search(spec *matchSpec, at place) Search {
	s := Search{Table: l.parsePath(spec.Table, at.key("table")), Take: tsql.Ident(spec.Take)}
	if len(spec.Match) == 0 || spec.Take == "" {
		l.errorf(at, "give match (the table's column to search) and take (the column to return)")
	}
	for _, name := range spec.Match {
		s.Match = append(s.Match, tsql.Ident(name))
	}
	if spec.Filter != "" {
		s.Filter = l.predicate(nil, spec.Filter, at.key("filter"))
	}
	return s
}

// dependOnSearched makes t run after whatever fills the tables that a lookup or resolve reads.
func (l *loader) dependOnSearched(t *Table, r *Resolve, at place) {
	r.Owner = l.ownerOf(r.Table)
	l.dependOnTables(&t.Entity, usersql.Tables(r.Filter), false, at)
	if parents := l.targetsLoading(r.Table); parents != nil && r.Lookup == nil {
		t.dependOn(parents[0]) // as a child, which does not wait for the deletes
	} else {
		l.dependOnTables(&t.Entity, []tsql.Path{r.Table}, true, at)
	}
}

func (l *loader) checkMatchCount(c *Column, matched int, at place) {
	if matched > 0 && matched != len(c.Resolve.From) {
		l.errorf(at, "from must name one column of the SELECT for each matched column: %d, not %d", matched, len(c.Resolve.From))
	}
}

func (l *loader) setResolve(t *Table, c *Column, spec *resolveSpec, at place) {
	r := c.Resolve
	switch {
	case (spec.Table == "") == (spec.Target == ""):
		l.errorf(at, "give either table or target")
	case spec.Target != "":
		if r.Target = l.findTable(spec.Target, at.key("target"), TargetKind); r.Target != nil && r.Target.Key != nil {
			l.resolveInTarget(t, c, spec, at)
		}
	default:
		r.Search = l.search(&spec.matchSpec, at)
		l.checkMatchCount(c, len(r.Match), at)
		l.dependOnSearched(t, r, at)
		if t.Target.Load != nil && strings.EqualFold(t.Target.Load.Table.String(), r.Table.String()) {
			r.Table, r.Target = nil, t
			l.checkSelf(t, c, at)
		}
	}
	l.checkAtAndDefault(t, c, spec, at)
}

func (l *loader) resolveInTarget(t *Table, c *Column, spec *resolveSpec, at place) {
	r, parent := c.Resolve, c.Resolve.Target
	matched := parent.Key
	if spec.Match != nil {
		matched = l.findColumns(parent, spec.Match, at.key("match"))
	}
	r.Match = Idents(matched)
	l.checkMatchCount(c, len(matched), at)
	if spec.Filter != "" {
		r.Filter = l.predicate(&t.Entity, spec.Filter, at.key("filter"))
	}
	var identity tsql.Ident
	if parent.Target.Load != nil {
		identity = parent.Target.Load.Identity
	}
	switch {
	case identity != "" && (spec.Take == "" || strings.EqualFold(spec.Take, string(identity))):
		r.Take = identity
	case spec.Take != "":
		if taken := l.findColumn(parent, spec.Take, at.key("take")); taken != nil {
			r.Take = taken.Ident()
		}
	case len(parent.Key) == 1:
		r.Take = parent.Key[0].Ident()
	default:
		l.errorf(at, "%s has no load.identity; name the column to take in take", parent.ID())
	}
	r.Owner = &parent.Entity
	t.dependOn(&parent.Entity)
	if parent == t {
		l.checkSelf(t, c, at)
	}
}

// checkSelf accepts a column that points at another row of its own target.
func (l *loader) checkSelf(t *Table, c *Column, at place) {
	r := c.Resolve
	r.Self = true
	switch {
	case t.Target.Load == nil:
		l.errorf(at, "without load there is no table to take the value from; use references = %q", t.Name)
	case t.LoadsHistory():
		l.errorf(at, "with load.history a key has several rows, so a row cannot point at another of the same table; store the business key")
	case !r.MatchesKey():
		l.errorf(at, "a resolve against the same target must match its key (%s), and cannot have a filter", strings.Join(Names(t.Key), ", "))
	case c.IsKey || c.Required || c.Load != Always || slices.Contains(t.Target.Load.Match, c):
		l.errorf(at, "the value is known only once the row is loaded, so the column cannot be required, part of the key or of match, "+
			"or have a load mode")
	}
}
