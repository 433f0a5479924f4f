// Package build turns a resolved project into the tables, modules and scripts of its database.
// It touches no database, clock or environment.
package build

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/build/layers"
	"github.com/etlgen/etlgen/generator/build/operations"
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/system"
	"github.com/etlgen/etlgen/generator/build/target"
	"github.com/etlgen/etlgen/generator/build/vault"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/templates"
)

// Tables describes only the tables of a project, which is much quicker than Database.
func Tables(project *model.Project) []schema.Table {
	b := part.New(project, nil)
	addTables(b)
	return b.Tables
}

func addTables(b *part.Builder) {
	system.AddTables(b)
	b.Each(b.Project.Tables, func(b *part.Builder, t *model.Table) {
		layers.AddTables(b, part.NewTable(t))
		target.AddDerived(b, part.NewTable(t))
		target.AddCreated(b, t)
	})
	vault.AddTables(b)
	applyStorage(b)
}

// Database describes the database of a project.
func Database(project *model.Project, set *templates.Set) (*schema.Database, error) {
	b := part.New(project, set)
	addTables(b)
	system.AddModules(b)
	target.AddAwaited(b)
	b.Each(project.Tables, addModules)
	vault.AddModules(b)
	operations.AddUndo(b)
	operations.AddModules(b)
	system.AddCatalog(b)
	b.Modules = inCreationOrder(b.Modules)
	operations.AddRoles(b)
	return &b.Database, b.Err
}

// addModules adds the modules of a source or target.
func addModules(b *part.Builder, table *model.Table) {
	t := part.NewTable(table)
	layers.AddModules(b, t)
	operations.AddBindings(b, table) // before the scripts that use the user's table, since it explains what is missing
	if t.IsTarget {
		target.AddModules(b, t)
	}
}

// inCreationOrder puts functions before views before procedures, and keeps one of the functions that tables share.
func inCreationOrder(modules []schema.Module) []schema.Module {
	rank := map[schema.ModuleKind]int{schema.Function: 0, schema.View: 1, schema.Procedure: 2}
	slices.SortStableFunc(modules, func(x, y schema.Module) int {
		if x.Kind == schema.Function && y.Kind == schema.Function {
			return strings.Compare(x.Name.Plain(), y.Name.Plain())
		}
		return rank[x.Kind] - rank[y.Kind]
	})
	return slices.CompactFunc(modules, func(x, y schema.Module) bool { return x.Name == y.Name })
}
