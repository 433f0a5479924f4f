package main

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/templates"
)

// app holds what every command shares.
type app struct {
	metadata  string
	out       string
	templates string
	dsn       string
	pool      *sql.DB
	started   bool // the arguments were accepted

	schemaPrefix *tsql.Prefix // nil without --schema-prefix
	prefixErr    error        // why the metadata's prefix is not known
}

// project loads the metadata.
func (a *app) project() (*model.Project, error) {
	if !isFolder(a.metadata) {
		return nil, usageError("there is no folder %s; name yours with --metadata, or start a project with `etlgen init`", a.metadata)
	}
	project, err := model.Load(os.DirFS(a.metadata), a.metadata)
	if err != nil {
		return nil, err
	}
	return project, a.verifyPrefix(project.Prefix, a.metadata)
}

// connectionString is empty when the user has named no database.
func (a *app) connectionString() string { return cmp.Or(a.dsn, os.Getenv("ETLGEN_DSN")) }

// connect opens the database. The process's exit closes it.
func (a *app) connect(ctx context.Context) (*sql.DB, error) {
	if a.connectionString() == "" {
		return nil, usageError("name the database with --dsn or ETLGEN_DSN, as in sqlserver://USER@HOST?database=DWH, " +
			"with :PASSWORD after the user")
	}
	if a.prefixErr != nil {
		return nil, a.prefixErr
	}
	if a.pool != nil {
		return a.pool, nil
	}
	pool, err := db.Open(ctx, a.connectionString())
	a.pool = pool
	return pool, err
}

// process opens a database to which a project has been deployed, in the format of this version.
func (a *app) process(ctx context.Context) (*sql.DB, error) {
	pool, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := run.RequireProcess(ctx, pool); err != nil {
		return nil, err
	}
	return pool, run.RequireFormat(ctx, pool)
}

// onSource is the action of a command that works on the deployed source or set which its argument names.
func (a *app) onSource(work func(context.Context, *sql.DB, string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		pool, err := a.process(cmd.Context())
		if err != nil {
			return err
		}
		source, err := run.FindSource(cmd.Context(), pool, args[0])
		if err != nil {
			return err
		}
		return work(cmd.Context(), pool, source)
	}
}

// fullNames returns the qualified names of the named tables, or of all.
func fullNames(ctx context.Context, pool *sql.DB, names []string) ([]string, error) {
	tables, err := run.Tables(ctx, pool, names)
	return slice.Map(tables, func(t run.Table) string { return t.Name }), err
}

// preferTables gives a short name to the only source or target that has it, even if a vault table has it too.
// It leaves any other name for the caller to look up.
func preferTables(ctx context.Context, pool *sql.DB, names []string) []string {
	return slice.Map(names, func(name string) string {
		full, _ := run.FindTable(ctx, pool, name, "source or target")
		return cmp.Or(full, name)
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// collectLessOften trades memory for time, unless the user has set GOGC. Most of what generating builds is needed until its end.
func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
}

func (a *app) generator() (*generator.Generator, error) {
	collectLessOften()
	project, err := a.project()
	if err != nil {
		return nil, err
	}
	return a.generatorOf(project)
}

func (a *app) generatorOf(project *model.Project) (*generator.Generator, error) {
	set, err := templates.Load(a.templates, project.Prefix)
	if err != nil {
		return nil, exitError{exitUsage, err}
	}
	return generator.Open(project, set, generator.Folders{Metadata: a.metadata, Out: a.out})
}

// namedSet loads the metadata, finds a set by its name or that of a source, and shares out the files among its sources.
func (a *app) namedSet(name string, files []string, options delivery.Options) (*model.Set, []delivery.Share, error) {
	project, err := a.project()
	if err != nil {
		return nil, nil, err
	}
	var shares []delivery.Share
	set, named, err := project.FindSet(name)
	if err == nil {
		shares, err = delivery.Split(set, named, expandPatterns(files), options)
	}
	if err != nil {
		return nil, nil, exitError{exitUsage, err}
	}
	return set, shares, nil
}
