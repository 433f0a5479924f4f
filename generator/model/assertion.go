package model

import (
	"slices"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// AssertionKind is the kind of an assertion.
const AssertionKind Kind = "assert"

// Assertion is a SELECT that must return no row. Assertions run last, and nothing depends on one.
type Assertion struct {
	Entity
	With, Select tsql.SQL
	Message      string
	Severity     Severity
}

type assertionSpec struct {
	Description string `toml:"description" doc:"A description for the report."`
	Select      string `toml:"select" required:"" doc:"A SELECT that returns a row for each thing that is wrong."`
	Message     string `toml:"message" doc:"The message in the logs."`
	Severity    string `toml:"severity" enum:"error|warning" doc:"An error (default) fails the run. A warning only needs attention."`
}

// Procedure runs the assertion.
func (a *Assertion) Procedure() tsql.Object {
	return a.prefix.Object("etl", tsql.Ident("Assert_"+a.Name))
}

// addAssertion must run after the tables are ordered and masked.
func (l *loader) addAssertion(name string, spec *assertionSpec, at place) {
	a := &Assertion{Message: spec.Message, Severity: severity(spec.Severity)}
	l.addEntity(&a.Entity, AssertionKind, name, entitySpec{namedSpec: namedSpec{Description: spec.Description}}, at)
	l.own(&a.Entity, a.Procedure())
	var err error
	a.With, a.Select, err = usersql.SplitSelect(spec.Select)
	l.check(err, at.key("select"))
	tables := usersql.Tables(tsql.SQL(spec.Select))
	l.dependOnTables(&a.Entity, tables, true, at.key("select"))
	// A view or function of the user's may read anything.
	readsUnknown := slices.ContainsFunc(slices.Concat(tables, usersql.Functions(tsql.SQL(spec.Select))),
		func(table tsql.Path) bool { return l.generatorOf(table) == nil })
	a.SeesSensitive = a.readsOtherProject || slices.ContainsFunc(a.DependsOn, l.holdsSensitive) ||
		readsUnknown && slices.ContainsFunc(l.project.Tables, l.bringsSensitive)
	l.project.Assertions, l.project.Order = append(l.project.Assertions, a), append(l.project.Order, &a.Entity)
}
