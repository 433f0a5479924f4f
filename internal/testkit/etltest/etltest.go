// Package etltest deploys a project to a scratch database, for tests that feed and run it from Go.
package etltest

import (
	"context"
	"database/sql"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// Process is a deployed project.
type Process struct {
	*testdb.DB
	Project *model.Project
	t       testing.TB
}

// Deploy puts a project into a new scratch database.
func Deploy(t testing.TB, metadata string) *Process {
	t.Helper()
	return DeployTo(t, testdb.New(t), metadata)
}

// DeployTo puts a project into a database.
func DeployTo(t testing.TB, scratch *testdb.DB, metadata string) *Process {
	t.Helper()
	project := gentest.Load(t, metadata)
	gentest.Deploy(t, scratch, project)
	return &Process{scratch, project, t}
}

// Ingest delivers a file.
func (p *Process) Ingest(source, path string, options delivery.Options) {
	p.t.Helper()
	shares := []delivery.Share{{Source: p.Project.Source(source), Paths: []string{path}}}
	if _, err := delivery.Deliver(context.Background(), p.DB.DB, shares, options, (*sql.Tx).Commit); err != nil {
		p.t.Fatal(err)
	}
}

// Deliver sends rows, in the order of the source's columns, as a CSV file.
func (p *Process) Deliver(source string, rows [][]string, options delivery.Options) {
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
	return p.RunInbox("", options, names...)
}

// RunInbox is Run, after the new files of a folder.
func (p *Process) RunInbox(dir string, options run.Options, names ...string) []run.Job {
	p.t.Helper()
	options.Inbox, options.Project = dir, p.Project
	result, err := run.Execute(context.Background(), p.DB.DB, names, options)
	if err != nil {
		p.t.Fatal(err)
	}
	return result.Jobs
}

// Expect fails the test unless a query returns the given rows, spelled as by testdb.Rows.
func (p *Process) Expect(query string, want ...string) {
	p.t.Helper()
	if got := p.Lines(p.t, query); !slices.Equal(got, want) {
		p.t.Fatalf("%s\ngot:\n%s\nwant:\n%s", query, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
