package delivery

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/etlgen/etlgen/internal/db"
)

// Undo removes the last processed delivery of a source from the history, and describes what it did.
// The client commits, so an interrupted undo is rolled back, and repeating it does not undo a second delivery.
func Undo(ctx context.Context, pool *sql.DB, source string, accept bool) (message string, err error) {
	tx, err := pool.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return "", err
	}
	defer func() { _ = tx.Rollback() }()
	batch := db.Prefixed(ctx, `DECLARE @Done nvarchar(max); EXEC etl.UndoDelivery @p1, @Message = @Done OUTPUT, @Accept = @p2; SELECT @Done;`)
	if err := cmp.Or(tx.QueryRowContext(ctx, batch, source, accept).Scan(&message), ctx.Err()); err != nil {
		return "", err
	}
	return message, tx.Commit()
}

// Discard drops a source's open, pending or refused delivery.
func Discard(ctx context.Context, pool *sql.DB, source string) error {
	_, err := pool.ExecContext(ctx, db.Prefixed(ctx, "EXEC [etl].[DiscardDelivery] @Table = @p1;"), source)
	return err
}
