// Package generator turns a resolved project into the tables, modules and scripts of its database.
// It touches no database, clock or environment.
package generator

import (
	"maps"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/parallel"
	"github.com/etlgen/etlgen/templates"
)

// builder collects the objects of one part of the database.
type builder struct {
	project *model.Project
	set     *templates.Set // nil when only the tables are wanted
	schema.Database
	entries map[*model.Entity]*entry
	err     error // the first template that failed
}

// Tables describes only the tables of a project, which is much quicker than Build.
func Tables(project *model.Project) ([]schema.Table, error) {
	database, err := Build(project, nil)
	if err != nil {
		return nil, err
	}
	return database.Tables, nil
}

// Build describes the database of a project.
func Build(project *model.Project, set *templates.Set) (*schema.Database, error) {
	newBuilder := func() *builder { return &builder{project: project, set: set, entries: map[*model.Entity]*entry{}} }
	parts := make([]*builder, len(project.Tables))
	if err := parallel.For(len(parts), func(i int) error {
		parts[i] = newBuilder()
		parts[i].addTable(project.Tables[i])
		return parts[i].err
	}); err != nil {
		return nil, err
	}
	b := newBuilder()
	b.addSystem()
	for _, part := range parts {
		b.Tables = append(b.Tables, part.Tables...)
		b.Modules = append(b.Modules, part.Modules...)
		b.Scripts = append(b.Scripts, part.Scripts...)
		b.Destinations = append(b.Destinations, part.Destinations...)
		maps.Copy(b.entries, part.entries)
	}
	b.addVault()
	b.addCatalog()
	b.addOperations()
	b.sortModules()
	return &b.Database, b.err
}

// render executes a template. Its failure is kept for the end of the build.
func (b *builder) render(template string, data any) tsql.SQL {
	if b.set == nil {
		return ""
	}
	sql, err := b.set.Render(template, data)
	if b.err == nil {
		b.err = err
	}
	return tsql.SQL(strings.TrimSpace(string(sql)))
}

// module renders a function, view or procedure of an entity, or of the etl schema when owner is empty.
func (b *builder) module(kind schema.ModuleKind, name tsql.Object, owner, template string, data any) tsql.SQL {
	definition := b.render(template, data)
	b.Modules = append(b.Modules, schema.Module{Name: name, Kind: kind, Owner: owner, Definition: definition})
	return definition
}

// sortModules puts functions before views before procedures, and keeps one of the functions that tables share.
func (b *builder) sortModules() {
	rank := map[schema.ModuleKind]int{schema.Function: 0, schema.View: 1, schema.Procedure: 2}
	slices.SortStableFunc(b.Modules, func(x, y schema.Module) int {
		if x.Kind == schema.Function && y.Kind == schema.Function {
			return strings.Compare(x.Name.Plain(), y.Name.Plain())
		}
		return rank[x.Kind] - rank[y.Kind]
	})
	b.Modules = slices.CompactFunc(b.Modules, func(x, y schema.Module) bool { return x.Name == y.Name })
}

// each makes one piece of SQL from each item.
func each[T any](items []T, piece func(T) tsql.SQL) []tsql.SQL {
	pieces := make([]tsql.SQL, len(items))
	for i, item := range items {
		pieces[i] = piece(item)
	}
	return pieces
}

// qualified spells columns under a table alias, which may be empty.
func qualified(alias string, columns []tsql.Ident) []tsql.SQL {
	return each(columns, func(c tsql.Ident) tsql.SQL { return c.Of(alias) })
}

// where keeps the columns that pass a test.
func where(columns []*model.Column, keep func(*model.Column) bool) []*model.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *model.Column) bool { return !keep(c) })
}

func idents(columns []*model.Column) []tsql.Ident {
	names := make([]tsql.Ident, len(columns))
	for i, c := range columns {
		names[i] = c.Ident()
	}
	return names
}
