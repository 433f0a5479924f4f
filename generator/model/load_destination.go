package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

func (l *loader) setDestination(t *Table, spec *loadSpec, at place) {
	d := &Destination{Table: l.parsePath(spec.Table, at.key("table")), IsCreated: spec.Create, OnDelete: Keep}
	t.Target.Load = d
	switch {
	case spec.OnDelete == nil:
	case spec.OnDelete.Flag != nil:
		d.OnDelete, d.FlagColumn = Flag, tsql.Ident(spec.OnDelete.Flag.Column)
		l.checkIdentifier(string(d.FlagColumn), at.key("on_delete").key("flag"))
	default:
		d.OnDelete = OnDelete(*spec.OnDelete.Action)
	}
	l.setIdentityColumn(d, spec.Identity, at.key("identity"))
	l.setPeriods(t, spec, at)
	if d.OnDelete != Keep && !t.CanDelete() && t.Target.Source == nil {
		l.errorf(at.key("on_delete"),
			`this has no effect, because a delta target without a filter never deletes; remove it, add a filter, or set delivery = "full"`)
	}
	for key, name := range map[string]tsql.Ident{"identity": d.Identity, "on_delete": d.FlagColumn} {
		if name != "" && t.Column(string(name)) != nil {
			l.errorf(at.key(key), "%s is filled by the table or the load; remove it from columns", string(name))
		}
	}
	if spec.Match != nil {
		d.Match = l.findColumns(t, spec.Match, at.key("match"))
	}
	unloaded := func(c *Column) bool { return c.Load == Never }
	switch {
	case slices.ContainsFunc(d.Match, unloaded):
		l.errorf(at.key("match"), `a column with load = "never" is not in the table, so it cannot match`)
	case d.Identity == "" && slices.ContainsFunc(t.Key, unloaded):
		l.errorf(at, "the table has no column for the key, so its rows could not be found again; set identity to its generated column")
	case len(t.Columns) > 0 && !slices.ContainsFunc(t.Columns, func(c *Column) bool { return !unloaded(c) }):
		l.errorf(at, "no column is loaded")
	}
	l.setUnknown(t, spec.Unknown, at.key("unknown"))
	if d.IsCreated {
		l.checkCreated(t, at.key("create"))
	}
}

func (l *loader) setIdentityColumn(d *Destination, spec *identitySpec, at place) {
	if spec == nil {
		return
	}
	column, of := spec.declared()
	d.Identity, d.IdentityType = tsql.Ident(column), l.parseType(of, at.key("type"))
	l.checkIdentifier(column, at)
	if len(d.Table) == 4 {
		l.errorf(at, "SQL Server cannot return generated values from a table on a linked server; load a local table, "+
			"or one that has columns for the key")
	}
}

func (s *identitySpec) declared() (column, of string) {
	if s.Typed != nil {
		return s.Typed.Column, s.Typed.Type
	}
	return or(s.Column, ""), "bigint"
}

// targetsLoading lists the targets that load a table of the user's.
func (l *loader) targetsLoading(table tsql.Path) (targets []*Entity) {
	for _, t := range l.project.Tables {
		if d := t.Target.Load; d != nil && table != nil && strings.EqualFold(d.Table.WithSchema().String(), table.WithSchema().String()) {
			targets = append(targets, &t.Entity)
		}
	}
	return targets
}

// setUnknown resolves load.unknown.
func (l *loader) setUnknown(t *Table, values map[string]scalar, at place) {
	d := t.Target.Load
	var identity []Cell
	for name, text := range sorted(values) {
		c := t.Column(name)
		isIdentity := d.Identity != "" && strings.EqualFold(name, string(d.Identity))
		switch {
		case isIdentity:
			c = &Column{Name: string(d.Identity), Type: d.IdentityType}
		case c == nil || c.Load == Never:
			l.errorf(at.key(name), "%s is neither the identity nor a column that is loaded%s", name, nearest(name, Names(t.Columns)))
			continue
		}
		if value := l.constant(c.Type, text, at.key(name)).SQL; isIdentity {
			identity = []Cell{{c.Ident(), value}}
		} else {
			d.Unknown = append(d.Unknown, Cell{c.Ident(), value})
		}
	}
	if values != nil && identity == nil {
		l.errorf(at, "give the row a value for load.identity, as in unknown = { CustomerKey = -1 }")
	}
	d.Unknown = append(identity, d.Unknown...)
}

// checkCreated validates load.create.
func (l *loader) checkCreated(t *Table, at place) {
	d := t.Target.Load
	name := d.Table.WithSchema()
	switch {
	case d.Table == nil:
	case len(name) != 2 || strings.Contains(name.Plain(), "$("):
		l.errorf(at, "etlgen creates tables only in its own database, under a fixed name; write load.table as schema.table")
	case indexFold(strings.Fields(l.project.Prefix.Apply("etl E0 E1 T1 T2 L1 L2 DV")), string(name[0])) >= 0:
		l.errorf(at, "the schema %s belongs to the process; choose another, such as dw", string(name[0]))
	case d.IdentityType.Name != "" && d.IdentityType.Family() != tsql.Integer:
		l.errorf(at, "a created table numbers its rows, so its identity must be an integer")
	}
	l.later = append(l.later, func() {
		if others := slices.DeleteFunc(l.targetsLoading(d.Table), func(e *Entity) bool { return e == &t.Entity }); len(others) > 0 {
			l.errorf(at, "%s loads this table too; create it yourself", others[0].ID())
		}
	})
}

// needUnknown gives a created table the row that a resolve's default names.
func (l *loader) needUnknown(r *Resolve, at place) {
	if !r.TakesIdentity() || !r.Target.Target.Load.IsCreated {
		return
	}
	d := r.Target.Target.Load
	identity := Cell{d.Identity, l.constant(d.IdentityType, scalar(*r.Default), at).SQL}
	if d.Unknown == nil {
		d.Unknown = []Cell{identity}
	} else if d.Unknown[0] != identity {
		l.errorf(at, "the unknown member of %s is %s; use that", r.Target.ID(), d.Unknown[0].Value)
	}
}
