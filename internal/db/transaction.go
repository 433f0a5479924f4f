package db

import (
	"cmp"
	"context"
	"database/sql"
)

// InTransaction commits the work unless it fails or is cancelled. So an interrupted command can be repeated.
func InTransaction(ctx context.Context, pool *sql.DB, work func(*sql.Tx) error) error {
	tx, err := pool.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := cmp.Or(work(tx), ctx.Err()); err != nil {
		return err
	}
	return tx.Commit()
}
