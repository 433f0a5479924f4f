package run

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/inbox"
)

// replay makes room for the late files of connected sets. If it cannot, the set of the earliest fails.
func (r *runner) replay(ctx context.Context, folder inbox.Folder, queues []*queue) error {
	var sets []inbox.Set
	for _, q := range queues {
		s, err := q.read(ctx, folder)
		if err != nil || q.failure != nil {
			return err
		}
		sets = append(sets, s)
	}
	plan, err := inbox.PlanReplay(sets)
	if plan.Late == "" {
		return nil
	}
	late := queues[slices.IndexFunc(queues, func(q *queue) bool { return q.set.ID == plan.Late })]
	for i := 0; i < len(plan.Reloads) && err == nil; i++ {
		plan.Reloads[i].Options.Inbox = r.options.Inbox
		err = delivery.Check(plan.Reloads[i].Shares, plan.Reloads[i].Options)
	}
	if err == nil {
		err = db.InTransaction(ctx, r.pool, func(tx *sql.Tx) error { return late.requeue(ctx, tx, plan.Requeue) })
	}
	if err != nil {
		late.failure = fmt.Errorf("cannot replay, and nothing was undone: %w", err)
	}
	return ctx.Err()
}

// requeue hands the deliveries back. If the run is interrupted after its commit, the next one loads the files.
func (q *queue) requeue(ctx context.Context, tx *sql.Tx, rows []delivery.LedgerRow) error {
	undone := 0
	for _, r := range rows {
		batch := db.Prefixed(ctx, `EXEC etl.RequeueDelivery @p1, @p2;`)
		if r.State == "processed" {
			batch = db.Prefixed(ctx, `EXEC etl.UndoDelivery @p1, @p2, @Requeue = 1, @Accept = @p3, @IsAlone = 1;`)
			undone++
		}
		if _, err := tx.ExecContext(ctx, batch, r.Source.ID(), r.ID, q.options.Accept); err != nil {
			return err
		}
	}
	q.notes = append(q.notes, fmt.Sprint("later deliveries undone to insert a late file: ", undone))
	return nil
}

// makeWay sets a late file aside if a guard has refused it, so that the deliveries which a replay has undone are loaded all the same.
func (q *queue) makeWay(ctx context.Context, a inbox.Arrival) error {
	if a.IsReload || q.lastReload.IsZero() || a.At.IsZero() || a.At.After(q.lastReload) {
		return nil
	}
	jobs, err := q.jobsOf(ctx, q.table)
	if jobs = slices.DeleteFunc(jobs, func(j Job) bool { return j.Status != "refused" }); err != nil || len(jobs) == 0 {
		return err
	}
	q.refused = append(q.refused, jobs...)
	q.waits = append(q.waits, cmp.Or(jobs[0].File, "a delivery")+
		" is late and was refused. Run with --replay --accept if it is right, or remove it from the inbox.")
	_, err = q.pool.ExecContext(ctx, db.Prefixed(ctx, `DECLARE @Run uniqueidentifier = @p2; EXEC etl.SetAside @p1, @Run;`),
		q.table.Members[0], q.id)
	return err
}
