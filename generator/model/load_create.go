package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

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
