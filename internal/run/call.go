package run

import (
	"context"
	"database/sql"
	"errors"
	"time"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/etlgen/etlgen/internal/db"
)

// runJob runs one table or set, after the deferred deletes that its SQL must see.
// With accept it passes the guards. With mayAccept the option Accept applies to it.
func (r *runner) runJob(ctx context.Context, t Table, accept, mayAccept bool) error {
	accept = accept || mayAccept && !r.options.OnlyRefused
	defer r.progress.begin(t.Name)()
	// One at a time, so that a second reader of the same table does not start while its deletes are under way.
	r.deleting.Lock()
	err := r.runDeletes(ctx, t.Members[0])
	r.deleting.Unlock()
	if err != nil {
		return err
	}
	return r.call(ctx, t.Members, db.Prefixed(ctx, `
		DECLARE @At datetime2(7) = CAST(@p2 AS datetime2(7)), @Run uniqueidentifier = @p3;
		EXEC etl.RunJob @Table = @p1, @AsOf = @At, @RunId = @Run, @Accept = @p4, @Retry = @p5, @Reload = @p6,
			@AcceptRefused = @p7, @IsReplay = @p8;`),
		t.Members[0], db.TimeText(r.options.AsOf), r.id, accept, r.options.Retry, r.options.Reload, mayAccept, r.mayReplay)
}

// runDeletes runs the deferred deletes that a table must see or, without one, all. A project that loads no table has none.
func (r *runner) runDeletes(ctx context.Context, reader string) error {
	return r.call(ctx, []string{""},
		db.Prefixed(ctx, `IF EXISTS (SELECT 1 FROM etl.Catalog WHERE Destination IS NOT NULL) EXEC etl.FinishRun @p1, @p2;`),
		r.id, sql.NullString{String: reader, Valid: reader != ""})
}

// call executes a batch that runs jobs, and logs a failure that the job could not log itself. An empty name stands for any table.
func (r *runner) call(ctx context.Context, tables []string, batch string, args ...any) error {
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
		_ = r.logFailure(grace, session, tables, mssql.Error{Message: "The job was cancelled. What it had not committed was rolled back."})
	case errors.As(err, &uncaught) && r.logFailure(ctx, session, tables, uncaught) == nil:
		return nil
	}
	return err
}

// logFailure records what the procedures could not record themselves. The number of a cancelled call is 0.
func (r *runner) logFailure(ctx context.Context, session *sql.Conn, tables []string, cause mssql.Error) error {
	_, err := session.ExecContext(ctx, `IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;`)
	for i := 0; i < len(tables) && err == nil; i++ {
		_, err = session.ExecContext(ctx,
			db.Prefixed(ctx, `DECLARE @Run uniqueidentifier = @p2; EXEC etl.LogFailure @p1, @Run, @p3, @p4, @p5, @p6;`),
			sql.NullString{String: tables[i], Valid: tables[i] != ""}, r.id, sql.NullInt32{Int32: cause.Number, Valid: cause.Number != 0},
			cause.Message, cause.ProcName, cause.LineNo)
	}
	return err
}
