package db

import (
	"cmp"
	"context"
	"database/sql"
	"time"
)

// Querier is a pool, a connection or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// SelectColumn reads the values of a query that returns one column.
func SelectColumn[T any](ctx context.Context, q Querier, query string, args ...any) ([]T, error) {
	return Select(ctx, q, func(value *T) []any { return []any{value} }, query, args...)
}

// Select reads every row of a query into a T. Fields returns the addresses to scan into.
func Select[T any](ctx context.Context, q Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// SelectText reads every row of a query whose columns are not known beforehand.
func SelectText(ctx context.Context, q Querier, query string, args ...any) (types []*sql.ColumnType, all [][]sql.NullString, _ error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = rows.Close() }()
	for types, err = rows.ColumnTypes(); err == nil && rows.Next(); {
		row, into := make([]sql.NullString, len(types)), make([]any, len(types))
		for i := range row {
			into[i] = &row[i]
		}
		all, err = append(all, row), rows.Scan(into...)
	}
	return types, all, cmp.Or(err, rows.Err())
}

// TimeText is a parameter that casts to a datetime2(7) in UTC under any language. It is NULL for the zero time.
func TimeText(at time.Time) sql.NullString {
	return sql.NullString{String: at.UTC().Format("2006-01-02T15:04:05.0000000"), Valid: !at.IsZero()}
}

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
