// Package etltest deploys a project to a scratch database, for tests that feed and run it from Go.
package etltest

import (
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/migration"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
	"github.com/etlgen/etlgen/templates"
)

// Process is a deployed project.
type Process struct {
	*testdb.DB
	Project *model.Project
	t       testing.TB
}

// DeployScript generates the deploy.sql of a project of one file.
func DeployScript(metadata string) (*model.Project, string, error) {
	project, err := model.Load(fstest.MapFS{"project.toml": {Data: []byte(metadata)}}, "")
	if err != nil {
		return nil, "", err
	}
	set, err := templates.Load("")
	if err != nil {
		return nil, "", err
	}
	database, err := build.Database(project, set)
	if err != nil {
		return nil, "", err
	}
	chain := &migration.Chain{}
	plan, err := chain.Pending(database.Tables)
	if err != nil {
		return nil, "", err
	}
	if err := chain.Append("initial", plan, migration.Writer{Templates: set}); err != nil {
		return nil, "", err
	}
	text, err := script.Deploy(set, database, chain.Migrations())
	return project, text, err
}

// Deploy puts a project into a new scratch database.
func Deploy(t testing.TB, metadata string) *Process {
	t.Helper()
	return DeployTo(t, testdb.New(t), metadata)
}

// DeployTo puts a project into a database.
func DeployTo(t testing.TB, scratch *testdb.DB, metadata string) *Process {
	t.Helper()
	project, text, err := DeployScript(metadata)
	if err == nil {
		_, err = db.RunScript(context.Background(), scratch.DB, script.Batches(text))
	}
	if err != nil {
		t.Fatal(err)
	}
	return &Process{scratch, project, t}
}

// Ingest delivers a file.
func (p *Process) Ingest(source, path string, options ingest.Options) {
	p.t.Helper()
	if _, err := ingest.Deliver(context.Background(), p.DB.DB, p.Project.Source(source), []string{path}, options); err != nil {
		p.t.Fatal(err)
	}
}

// Deliver sends rows, in the order of the source's columns, as a CSV file.
func (p *Process) Deliver(source string, rows [][]string, options ingest.Options) {
	p.t.Helper()
	var text strings.Builder
	path := filepath.Join(p.t.TempDir(), "delivery.csv")
	err := csv.NewWriter(&text).WriteAll(append([][]string{model.Names(p.Project.Source(source).Columns)}, rows...))
	if err == nil {
		err = os.WriteFile(path, []byte(text.String()), 0o600)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	p.Ingest(source, path, options)
}

// Run runs the named tables, or all, as the command line does.
func (p *Process) Run(options run.Options, names ...string) []run.Job {
	p.t.Helper()
	ctx := context.Background()
	tables, err := run.Tables(ctx, p.DB.DB, names)
	if err != nil {
		p.t.Fatal(err)
	}
	r, err := run.Start(ctx, p.DB.DB, options)
	if err == nil {
		err = r.Tables(ctx, tables)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	jobs, err := r.Jobs(ctx)
	if err != nil {
		p.t.Fatal(err)
	}
	return jobs
}

// Expect fails the test unless a query returns the given rows, spelled as by testdb.Rows.
func (p *Process) Expect(query string, want ...string) {
	p.t.Helper()
	if got := p.Lines(p.t, query); !slices.Equal(got, want) {
		p.t.Fatalf("%s\ngot:\n%s\nwant:\n%s", query, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
