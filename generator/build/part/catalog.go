package part

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Entry holds the values of an entity's row in etl.Catalog that are not in the model.
type Entry struct {
	Table      *model.Table    // nil for a part of the vault
	History    tsql.Object     // where its rows are stored
	Definition string          // changes with anything that decides what a delivered row becomes
	Variables  []tsql.Variable // those whose values are part of the definition
	Steps      []Step
	Reads      []Read
}

// Read is an input of a target or vault table, which has a watermark for it.
type Read struct {
	Name     string // in the catalog
	Mapping  string // a digest of the expressions with which a vault table reads it; under another, all rows are read again
	Restarts bool   // a target reads all rows again after the input has changed
}

// Step is one of an entity's own procedures.
type Step struct {
	Name      string
	Procedure tsql.Object
}

// Step adds one of a table's own procedures and enters it in the catalog.
func (b *Builder) Step(t *Table, verb, template string, data any) tsql.SQL {
	e := b.Entries[&t.Entity]
	e.Steps = append(e.Steps, Step{strings.ToLower(verb), t.Procedure(verb)})
	return b.Module(schema.Procedure, t.Procedure(verb), t.ID(), template, data)
}

// Insert is one INSERT ... VALUES into a table of the catalog.
type Insert struct {
	Table   tsql.Object
	Columns []tsql.Ident
	Rows    []tsql.SQL
}

// Inserts fills every column of a system table, in statements of at most 1,000 rows, which is the limit of VALUES.
func (b *Builder) Inserts(name tsql.Ident, rows []tsql.SQL) (all []Insert) {
	table := slice.Find(b.Tables, func(t schema.Table) bool { return t.Name == b.ETL(name) })
	names := slice.Map(table.Columns, func(c schema.Column) tsql.Ident { return c.Name })
	for chunk := range slices.Chunk(rows, 1000) {
		all = append(all, Insert{table.Name, names, chunk})
	}
	return all
}
