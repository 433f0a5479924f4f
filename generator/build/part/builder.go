// Package part holds what the builders of the database's parts share: the collection of objects, and the template data
// of a source or target.
package part

import (
	"maps"
	"strings"
	"sync"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/parallel"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// Builder collects the objects of one part of the database.
type Builder struct {
	schema.Database
	Project   *model.Project
	Uses      Uses
	Templates *templates.Set
	Entries   map[*model.Entity]*Entry
	Err       error // the first failure

	shared *sync.Map // the text of the modules without an owner, by name, so that each is rendered once
}

// New starts an empty part.
func New(project *model.Project, set *templates.Set) *Builder {
	return &Builder{
		Database: schema.Database{Prefix: project.Prefix, Variables: project.Variables},
		Project:  project, Uses: usesOf(project), Templates: set, Entries: map[*model.Entity]*Entry{}, shared: &sync.Map{},
	}
}

// Each calls add for the tables in parallel, each with an empty builder, and takes over what they add in the order of the tables.
func (b *Builder) Each(tables []*model.Table, add func(*Builder, *model.Table)) {
	parts := make([]*Builder, len(tables))
	_ = parallel.For(len(tables), func(i int) error {
		parts[i] = &Builder{
			Database: schema.Database{Prefix: b.Prefix, Variables: b.Variables},
			Project:  b.Project, Uses: b.Uses, Templates: b.Templates, Entries: map[*model.Entity]*Entry{}, shared: b.shared,
		}
		if e := &tables[i].Entity; b.Entries[e] != nil {
			parts[i].Entries[e] = b.Entries[e]
		}
		add(parts[i], tables[i])
		return nil // the builder keeps its failure
	})
	for _, other := range parts {
		b.Tables = append(b.Tables, other.Tables...)
		b.Modules = append(b.Modules, other.Modules...)
		b.Scripts = append(b.Scripts, other.Scripts...)
		b.Destinations = append(b.Destinations, other.Destinations...)
		maps.Copy(b.Entries, other.Entries)
		b.Fail(other.Err)
	}
}

// Fail keeps the first error for the end of the build.
func (b *Builder) Fail(err error) {
	if b.Err == nil {
		b.Err = err
	}
}

// Render executes a template, and breaks the lines that names and expressions have made too long.
func (b *Builder) Render(template string, data any) tsql.SQL {
	sql, err := b.Templates.Render(template, data)
	b.Fail(err)
	return tsql.Wrap(tsql.SQL(strings.TrimSpace(string(sql))))
}

// Module renders a function, view or procedure of an entity, or of the etl schema when owner is empty.
func (b *Builder) Module(kind schema.ModuleKind, name tsql.Object, owner, template string, data any) tsql.SQL {
	var definition tsql.SQL
	if known, ok := b.shared.Load(name); ok {
		definition = known.(tsql.SQL)
	} else if definition = b.Render(template, data); owner == "" {
		b.shared.Store(name, definition)
	}
	b.Modules = append(b.Modules, schema.Module{Name: name, Kind: kind, Owner: owner, Definition: definition})
	return definition
}

// ETL names an object in the schema of the generic procedures and the logs.
func (b *Builder) ETL(name tsql.Ident) tsql.Object { return b.Prefix.Object("etl", name) }

// SystemModules adds generic modules if the project uses them. The template of etl.RunJob is <folder>/run_job.
func (b *Builder) SystemModules(isUsed bool, kind schema.ModuleKind, folder string, names ...tsql.Ident) {
	for _, name := range names {
		if isUsed {
			b.Module(kind, b.ETL(name), "", folder+"/"+templates.NameOf(string(name)), b.Uses)
		}
	}
}

// SystemProcedures is SystemModules for procedures.
func (b *Builder) SystemProcedures(isUsed bool, folder string, names ...tsql.Ident) {
	b.SystemModules(isUsed, schema.Procedure, folder, names...)
}

// SystemTable adds a table to the etl schema.
func (b *Builder) SystemTable(name tsql.Ident, purpose tsql.Comment, columns []schema.Column, indexes ...schema.Index) {
	purpose = tsql.Comment(b.Prefix.Apply(string(purpose)))
	b.Tables = append(b.Tables, schema.Table{Name: b.ETL(name), Role: schema.System, Purpose: purpose, Columns: columns, Indexes: indexes})
}
