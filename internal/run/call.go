package run

import (
	"context"
	"database/sql"
	"errors"
	"time"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/etlgen/etlgen/internal/db"
)

// finishRun makes the deferred deletes that a table waits for. A project that loads no table lacks the procedure.
const finishRun = `IF EXISTS (SELECT 1 FROM etl.Catalog WHERE Destination IS NOT NULL) EXEC etl.FinishRun @p1, @p2;`

// runJob runs one table, after the deferred deletes that its SQL must see.
func (r *runner) runJob(ctx context.Context, name string, accept bool) error {
	defer r.progress.begin(name)()
	// One at a time, so that a second reader of the same table does not start while its deletes are under way.
	r.deleting.Lock()
	err := r.call(ctx, "", db.Prefixed(ctx, finishRun), r.id, name)
	r.deleting.Unlock()
	if err != nil {
		return err
	}
	_, hasRun := r.ran.LoadOrStore(name, true)
	return r.call(ctx, name, db.Prefixed(ctx, `
		DECLARE @At datetime2(7) = CAST(@p2 AS datetime2(7)), @Run uniqueidentifier = @p3;
		EXEC etl.RunJob @Table = @p1, @AsOf = @At, @RunId = @Run, @Accept = @p4, @Retry = @p5, @Reload = @p6;`),
		name, db.TimeText(r.options.AsOf), r.id, accept || r.options.Accept && !hasRun, r.options.Retry, r.options.Reload)
}

// call executes a batch that runs jobs, and logs a failure that the job could not log itself. The table may be empty.
func (r *runner) call(ctx context.Context, table, batch string, args ...any) error {
	session, err := r.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = session.Close() }()
	_, err = session.ExecContext(ctx, batch, args...)
	var uncaught mssql.Error
	switch {
	case err != nil && ctx.Err() != nil:
		// If this fails too, the table's next job marks this one as failed.
		grace, stop := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer stop()
		_ = r.logFailure(grace, session, table, mssql.Error{Message: "The job was cancelled. What it had not committed was rolled back."})
	case errors.As(err, &uncaught) && r.logFailure(ctx, session, table, uncaught) == nil:
		return nil
	}
	return err
}

// logFailure records what the procedures could not record themselves. The number of a cancelled call is 0.
func (r *runner) logFailure(ctx context.Context, session *sql.Conn, table string, cause mssql.Error) error {
	_, err := session.ExecContext(ctx, `IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;`)
	if err == nil {
		_, err = session.ExecContext(ctx,
			db.Prefixed(ctx, `DECLARE @Run uniqueidentifier = @p2; EXEC etl.LogFailure @p1, @Run, @p3, @p4, @p5, @p6;`),
			sql.NullString{String: table, Valid: table != ""}, r.id, sql.NullInt32{Int32: cause.Number, Valid: cause.Number != 0},
			cause.Message, cause.ProcName, cause.LineNo)
	}
	return err
}
