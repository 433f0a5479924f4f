package run

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/inbox"
)

// queue loads the inbox files of one set, in order.
type queue struct {
	*runner
	table      Table
	set        *model.Set
	lastReload time.Time // the date of the last requeued delivery of this set, or of one that depends on it
	left       []inbox.Arrival
	failure    error // why the next file cannot be delivered
	stopped    bool
	refused    []Job // of the late files that were set aside
	notes      []string
	waits      []string // the notes that `etlgen status` shows too
}

// read reads the ledger, and compares it with the folder.
func (q *queue) read(ctx context.Context, folder inbox.Folder) (s inbox.Set, err error) {
	s = inbox.Set{Set: q.set, Folder: folder}
	if s.Ledger, err = delivery.Ledger(ctx, q.pool, q.set); err == nil {
		s.Now, err = delivery.LocalTime(ctx, q.pool, q.set, time.Time{})
	}
	if err == nil && !q.options.AsOf.IsZero() {
		s.AsOf, err = delivery.LocalTime(ctx, q.pool, q.set, q.options.AsOf)
	}
	if err != nil {
		return s, err
	}
	var touched []delivery.LedgerRow
	touched, q.failure = folder.Recognize(s.Ledger, func(name string) ([]byte, error) {
		return delivery.HashFile(filepath.Join(q.options.Inbox, name))
	})
	for i := 0; i < len(touched) && err == nil; i++ {
		err = touched[i].SaveFiles(ctx, q.pool)
	}
	return s, err
}

// take delivers and runs the arrivals of one day. If one cannot be delivered, it logs a failed job, which skips the dependants.
func (q *queue) take(ctx context.Context, arrivals []inbox.Arrival) error {
	for _, a := range arrivals {
		if err := q.deliver(ctx, a); err != nil || q.stopped {
			return err
		}
		if q.left = q.left[1:]; q.failure != nil {
			break
		}
		if err := q.runJob(ctx, q.table, a.Accept, a.MayAccept); err != nil {
			return err
		}
		if err := cmp.Or(q.suggestParts(ctx, a), q.makeWay(ctx, a)); err != nil {
			return err
		}
	}
	if q.stopped = q.failure != nil; !q.stopped {
		return nil
	}
	session, err := q.pool.Conn(ctx)
	if err == nil {
		defer func() { _ = session.Close() }()
		err = q.logFailure(ctx, session, q.table.Members, mssql.Error{Number: db.OwnError, Message: db.Message(q.failure), ProcName: "inbox"})
	}
	return err
}

// deliver ingests an arrival. If the server refuses it because the delivery before it is unfinished, that one gets another run.
func (q *queue) deliver(ctx context.Context, a inbox.Arrival) error {
	q.failure = q.ingest(ctx, a)
	if refusal, _ := errors.AsType[mssql.Error](q.failure); refusal.Number != db.OwnError {
		return ctx.Err()
	}
	if err := q.runJob(ctx, q.table, false, false); err != nil {
		return err
	}
	jobs, err := q.jobsOf(ctx, q.table)
	if q.stopped = len(jobs) > 0 && !jobs[len(jobs)-1].Succeeded(); err == nil && !q.stopped {
		q.failure = q.ingest(ctx, a)
	}
	return cmp.Or(err, ctx.Err())
}

func (q *queue) ingest(ctx context.Context, a inbox.Arrival) (err error) {
	if c := a.Correction; c != nil {
		_, err = q.pool.ExecContext(ctx, db.Prefixed(ctx, `EXEC etl.RepeatCorrection @p1, @p2;`), c.Source.ID(), c.ID)
	}
	if q.options.Parallel <= 1 {
		a.Options.Progress = q.options.Progress
	}
	for _, name := range a.Names() {
		if err == nil {
			err = delivery.WaitUntilStable(ctx, filepath.Join(q.options.Inbox, name))
		}
	}
	var results []delivery.Result
	if a.Options.Inbox = q.options.Inbox; err == nil && a.Shares != nil {
		results, err = delivery.Deliver(ctx, q.pool, a.Shares, a.Options, (*sql.Tx).Commit)
	}
	if slices.ContainsFunc(results, func(r delivery.Result) bool { return r.IsRepeated }) {
		q.notes = append(q.notes, a.Name()+" has the same content as a file that was already appended, so it is skipped.")
	}
	if errors.Is(err, delivery.ErrChanged) {
		q.waits, q.left, q.stopped, err = append(q.waits, a.Name()+" is still being written. A later run takes it."), q.left[1:], true, nil
	}
	return err
}

// suggestParts adds a note if a file that may be a part has been refused.
func (q *queue) suggestParts(ctx context.Context, a inbox.Arrival) error {
	if a.Follows == "" {
		return nil
	}
	jobs, err := q.jobsOf(ctx, q.table)
	if slices.ContainsFunc(jobs, func(j Job) bool { return j.Status == "refused" && j.File == a.Name() }) {
		q.waits = append(q.waits, a.Name()+" has the date of "+a.Follows+". If they are parts of one delivery, set parts = true.")
	}
	return err
}

// finish records which files are left, and ends the alarm of a file that no longer fails.
func (q *queue) finish(ctx context.Context) error {
	if left := slices.DeleteFunc(q.left, func(a inbox.Arrival) bool { return a.Name() == "" }); len(left) > 0 {
		q.waits = append(q.waits, fmt.Sprintf("%d more in the inbox, starting with %s, waiting behind a delivery that was not loaded.",
			len(left), left[0].Name()))
	}
	for _, note := range slices.Concat(q.notes, q.waits) {
		q.result.Notes = append(q.result.Notes, q.set.ID+": "+note)
	}
	q.result.Jobs = append(q.result.Jobs, q.refused...)
	_, err := q.pool.ExecContext(ctx, db.Prefixed(ctx, `EXEC etl.NoteInbox @p1, @p2, @p3;`),
		q.table.Members[0], sql.NullString{String: strings.Join(q.waits, " "), Valid: q.waits != nil}, q.failure == nil)
	return err
}
