package run

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/inbox"
)

// runInbox makes one run for each day of the inbox. The first runs all the tables. Each later one runs what its files affect,
// and what was left the day before. A source that cannot go on keeps its files, and so do those that depend on it.
func (r *runner) runInbox(ctx context.Context, all, tables []Table) error {
	folder, err := inbox.List(r.options.Inbox, r.options.Project.Tables)
	if err == nil && len(tables) == len(all) {
		err = r.checkDeployed(folder, all)
	}
	if err != nil {
		return err
	}
	if r.options.Replay {
		tables = connected(all, tables)
	}
	r.mayReplay = len(connected(all, tables)) == len(tables)
	return db.InTransaction(ctx, r.pool, func(lock *sql.Tx) error { return r.loadInbox(ctx, lock, folder, tables) })
}

// loadInbox holds a lock for each source until its end. Overlapping runs would otherwise both take the same new files.
func (r *runner) loadInbox(ctx context.Context, lock *sql.Tx, folder inbox.Folder, tables []Table) error {
	queues := map[string]*queue{}
	for _, t := range tables {
		if source := r.options.Project.Source(t.Members[0]); source != nil && source.Set.Members[0].Arrival.Files.Text != "" {
			if _, err := lock.ExecContext(ctx, db.Prefixed(ctx, `EXEC etl.Lock @p1, 'Exclusive';`), "The inbox of "+t.Name); err != nil {
				return err
			}
			queues[t.Name] = &queue{runner: r, table: t, set: source.Set}
		}
	}
	days, err := r.plan(ctx, folder, tables, queues)
	if err == nil {
		err = r.runDays(ctx, days, tables, queues)
	}
	for _, t := range tables {
		if q := queues[t.Name]; q != nil && err == nil {
			err = q.finish(ctx)
		}
	}
	slices.SortFunc(r.result.Jobs, func(a, b Job) int { return cmp.Compare(a.ID, b.ID) })
	return err
}

// plan fills the queues, after the undo of a replay, and splits them into days.
func (r *runner) plan(ctx context.Context, folder inbox.Folder, tables []Table, queues map[string]*queue) ([]inbox.Day, error) {
	for rest := tables; r.options.Replay && len(rest) > 0; {
		group := connected(rest, rest[:1])
		members := slice.Filter(slice.Map(group, func(t Table) *queue { return queues[t.Name] }), func(q *queue) bool { return q != nil })
		if err := r.replay(ctx, folder, members); err != nil {
			return nil, err
		}
		rest = without(rest, group)
	}
	arrivals := map[string][]inbox.Arrival{}
	for _, t := range slices.Backward(tables) {
		q := queues[t.Name]
		if q == nil || q.failure != nil {
			continue
		}
		s, err := q.read(ctx, folder)
		if err != nil {
			return nil, err
		}
		below := downstream(tables, []Table{t})
		s.ReadUpTo = slices.MinFunc(below, func(a, b Table) int { return cmp.Compare(a.LastJob, b.LastJob) }).LastJob
		if q.failure == nil {
			q.left, q.waits, q.failure = s.Queue(r.options.Accept)
		}
		arrivals[t.Name] = q.left
		for _, other := range below {
			for _, a := range arrivals[other.Name] {
				if a.IsReload && a.Name() != "" && a.At.After(q.lastReload) {
					q.lastReload = a.At
				}
			}
		}
	}
	return inbox.Days(arrivals), nil
}

func (r *runner) runDays(ctx context.Context, days []inbox.Day, tables []Table, queues map[string]*queue) error {
	due := tables
	for i, day := range days {
		due = slices.Concat(due, slice.Filter(tables, func(t Table) bool { return day[t.Name] != nil }))
		jobs, err := r.runTables(ctx, downstream(tables, due), func(ctx context.Context, t Table) error {
			q := queues[t.Name]
			if q != nil && (day[t.Name] != nil || q.failure != nil) {
				return q.take(ctx, day[t.Name])
			}
			return r.runJob(ctx, t, false, r.options.Accept && i == 0 && (q == nil || len(q.left) == 0))
		})
		if err != nil {
			return err
		}
		due = slice.Filter(tables, func(t Table) bool {
			return slices.ContainsFunc(jobs, func(j Job) bool { return (!j.Succeeded() || j.Defers) && slices.Contains(t.Members, j.Table) })
		})
		// A refused delivery that no file follows would only be refused again on each day.
		stopped := slice.Filter(tables, func(t Table) bool {
			isRefused := slices.ContainsFunc(jobs, func(j Job) bool { return j.Status == "refused" && slices.Contains(t.Members, j.Table) })
			q := queues[t.Name]
			return q != nil && (q.stopped || isRefused && len(q.left) == 0)
		})
		tables = without(tables, downstream(tables, stopped))
	}
	return nil
}

// checkDeployed fails if the inbox has files for a source that is in the metadata, but not in the database.
func (r *runner) checkDeployed(folder inbox.Folder, deployed []Table) error {
	for _, source := range r.options.Project.Tables {
		if slices.ContainsFunc(deployed, func(t Table) bool { return slices.Contains(t.Members, source.ID()) }) {
			continue
		}
		for name, files := range folder {
			if source.Arrival.Files.Matches(name) {
				return fmt.Errorf("%s is for %s, which is not deployed; run `etlgen migrate` and `etlgen deploy`", files[0].Name, source.ID())
			}
		}
	}
	return nil
}
