// Package run runs the tables of a deployed process and reads back what their jobs did.
package run

import (
	"context"
	"database/sql"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/terminal"
)

// Options are the settings of one run.
type Options struct {
	AsOf        time.Time // zero: now
	Accept      bool      // let one delivery of each table pass the guards
	OnlyRefused bool      // but only if they have stopped it before
	Retry       bool      // process the open rejected rows again
	Reload      bool      // copy table sources in full, and write all live rows of targets again
	Parallel    int

	Inbox   string         // a folder whose new files are ingested first; empty for none
	Project *model.Project // describes the files of the inbox
	Replay  bool           // insert late files of the inbox at their place in the history

	Progress io.Writer // if it is a terminal, it shows which tables are running
}

// Result is what a run has done.
type Result struct {
	Jobs  []Job    `json:"jobs"`
	Notes []string `json:"notes,omitempty"` // about files of the inbox that led to no job
}

// runner makes the runs of one command. The database decides which tables of a run are skipped.
type runner struct {
	pool      *sql.DB
	options   Options
	id        string // of the current run
	mayReplay bool   // it loads all that a replay has undone
	deleting  sync.Mutex
	progress  progress
	result    Result
}

// Execute runs the named tables, or all. A table that fails is not an error: its job in the result says so.
func Execute(ctx context.Context, pool *sql.DB, names []string, options Options) (Result, error) {
	all, err := Tables(ctx, pool, nil)
	tables := all
	if err == nil && len(names) > 0 {
		tables, err = Tables(ctx, pool, names)
	}
	if err != nil {
		return Result{}, err
	}
	all = joinSets(all)
	named, assertions := tables, slice.Filter(all, Table.isAssertion)
	if all, tables = without(all, assertions), without(tables, assertions); !options.Retry {
		tables = slice.Filter(all, func(t Table) bool {
			return slices.ContainsFunc(tables, func(named Table) bool { return named.Set == t.Set })
		})
	}
	r := &runner{pool: pool, options: options, progress: progress{line: terminal.NewLine(options.Progress)}}
	if r.result.Jobs = []Job{}; options.Inbox != "" {
		err = r.runInbox(ctx, all, tables)
	} else {
		_, err = r.runTables(ctx, tables, func(ctx context.Context, t Table) error {
			return r.runJob(ctx, t, false, options.Accept)
		})
	}
	if err == nil {
		err = r.runAssertions(ctx, assertions, named)
	}
	if err != nil || !slices.ContainsFunc(tables, func(t Table) bool { return len(t.Members) > 1 }) {
		return r.result, err
	}
	waits, err := db.SelectColumn[string](ctx, pool, db.Prefixed(ctx, `SELECT DISTINCT
		CONCAT(SetName, N': its deliveries wait for one of ', WaitsFor, N' with the same date.') FROM etl.IncompleteSet ORDER BY 1`))
	r.result.Notes = append(r.result.Notes, waits...)
	return r.result, err
}

// jobsOf reads the jobs that a table or set has had in the current run.
func (r *runner) jobsOf(ctx context.Context, t Table) ([]Job, error) {
	jobs, err := Jobs(ctx, r.pool, `j.RunId = CAST(@p1 AS uniqueidentifier)`, r.id)
	return slices.DeleteFunc(jobs, func(j Job) bool { return !slices.Contains(t.Members, j.Table) }), err
}

// runTables makes one run. It starts the work of each table when those it depends on have ended, up to Parallel at a time.
// Then it runs the deferred deletes, and adds the jobs to the result.
func (r *runner) runTables(ctx context.Context, tables []Table, work func(context.Context, Table) error) ([]Job, error) {
	if err := r.pool.QueryRowContext(ctx, `SELECT CAST(NEWID() AS nvarchar(36))`).Scan(&r.id); err != nil {
		return nil, err
	}
	r.progress.total, r.progress.started = len(tables), nil
	group, running := errgroup.WithContext(ctx)
	unfinished := namesOf(tables)
	ended := make(chan string, len(tables))
	waiting, busy := slices.Clone(tables), 0
	isReady := func(t Table) bool {
		return !slices.ContainsFunc(t.DependsOn, func(name string) bool { return unfinished[name] })
	}
	for len(waiting) > 0 && running.Err() == nil {
		next := slices.IndexFunc(waiting, isReady)
		if next < 0 || busy >= max(1, r.options.Parallel) {
			delete(unfinished, <-ended)
			busy--
			continue
		}
		t := waiting[next]
		waiting, busy = slices.Delete(waiting, next, next+1), busy+1
		group.Go(func() error {
			defer func() { ended <- t.Name }()
			return work(running, t)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := r.runDeletes(ctx, ""); err != nil {
		return nil, err
	}
	jobs, err := Jobs(ctx, r.pool, `j.RunId = CAST(@p1 AS uniqueidentifier)`, r.id)
	r.result.Jobs = append(r.result.Jobs, jobs...)
	return jobs, err
}

// IsAssertion tells the name of an assertion from that of a table.
func IsAssertion(name string) bool { return strings.HasPrefix(name, string(model.AssertionKind)+".") }

func (t Table) isAssertion() bool { return IsAssertion(t.Name) }

// runAssertions ends the last run of a command with the assertions that were named, or that read a table which was.
func (r *runner) runAssertions(ctx context.Context, assertions, named []Table) error {
	for _, a := range assertions {
		if !slices.ContainsFunc(named, func(t Table) bool { return t.Set == a.Set || slices.Contains(a.DependsOn, t.Set) }) {
			continue
		}
		if err := r.runJob(ctx, a, false, false); err != nil {
			return err
		}
		jobs, err := r.jobsOf(ctx, a)
		if r.result.Jobs = append(r.result.Jobs, jobs...); err != nil {
			return err
		}
	}
	return nil
}
