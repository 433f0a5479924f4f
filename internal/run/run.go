// Package run runs the tables of a deployed process and reads back what their jobs did.
package run

import (
	"context"
	"database/sql"
	"io"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/terminal"
)

// Options are the settings of one run.
type Options struct {
	AsOf     time.Time // zero: now
	Accept   bool      // let the first delivery of each table pass the guards
	Retry    bool      // process the open rejected rows again
	Reload   bool      // copy table sources in full, and write all live rows of targets again
	Parallel int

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

// runner is one pass over some tables. The database decides which of them are skipped.
type runner struct {
	pool     *sql.DB
	options  Options
	id       string
	ran      sync.Map // the names of the tables that have had a job
	deleting sync.Mutex
	progress progress
	notes    []string
}

// Execute runs the named tables, or all. A table that fails is not an error: its job in the result says so.
func Execute(ctx context.Context, pool *sql.DB, names []string, options Options) (Result, error) {
	tables, err := Tables(ctx, pool, names)
	if err != nil {
		return Result{}, err
	}
	r := &runner{pool: pool, options: options, progress: progress{line: terminal.NewLine(options.Progress), total: len(tables)}}
	if err := pool.QueryRowContext(ctx, `SELECT CAST(NEWID() AS nvarchar(36))`).Scan(&r.id); err != nil {
		return Result{}, err
	}
	if options.Inbox != "" {
		if tables, err = r.takeInbox(ctx, tables); err != nil {
			return Result{}, err
		}
	}
	if err := r.runTables(ctx, tables); err != nil {
		return Result{}, err
	}
	jobs, err := Jobs(ctx, pool, `j.RunId = CAST(@p1 AS uniqueidentifier) AND j.Status <> 'undone'`, r.id)
	return Result{append([]Job{}, jobs...), r.notes}, err
}

// runTables starts each table when those it depends on have ended, up to Parallel at a time. Then it runs the deferred deletes.
func (r *runner) runTables(ctx context.Context, tables []Table) error {
	group, running := errgroup.WithContext(ctx)
	unfinished := map[string]bool{}
	for _, t := range tables {
		unfinished[t.Name] = true
	}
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
		name := waiting[next].Name
		waiting, busy = slices.Delete(waiting, next, next+1), busy+1
		group.Go(func() error {
			defer func() { ended <- name }()
			return r.runJob(running, name, false)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return r.call(ctx, "", db.Prefixed(ctx, finishRun), r.id, sql.NullString{})
}
