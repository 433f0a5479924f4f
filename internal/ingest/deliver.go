package ingest

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// Options adjust a delivery.
type Options struct {
	Delta    bool      // the files hold only some rows of a full source
	Progress io.Writer // shows how far a long copy is, if it is a terminal
}

// Result describes a delivery that is now pending.
type Result struct {
	DeliveryID int64
	Rows       int64 // rows, or documents
	Documents  bool
	Faulty     int64 // rows or documents that the run will reject for a fault that reading found
	FirstFault string
}

// Deliver copies files into E0 or E1 as one delivery. It is one transaction: a failure leaves nothing behind.
func Deliver(ctx context.Context, pool *sql.DB, t *model.Table, paths []string, options Options) (Result, error) {
	if t.Format.IsPulled() {
		return Result{}, fmt.Errorf("%s takes no files: its run reads the rows from the database", t.ID())
	}
	d, err := newDelivery(t, paths, options)
	if err != nil {
		return Result{}, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = conn.Close() }()
	// A cancelled context would roll back at once, in the middle of the bulk copy's stream.
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = tx.Rollback() }()
	if err := d.begin(ctx, tx); err != nil {
		return Result{}, err
	}
	if err := d.copy(ctx, conn); err != nil {
		return Result{}, err
	}
	if err := d.end(ctx, tx); err != nil {
		return Result{}, err
	}
	return d.result, tx.Commit()
}

// isTabular tells the corrections for a JSON or XML source from its documents.
func isTabular(path string) bool {
	return slices.Contains([]string{".csv", ".xlsx"}, strings.ToLower(filepath.Ext(path)))
}

func (d *delivery) begin(ctx context.Context, tx *sql.Tx) error {
	names := make([]string, len(d.paths))
	for i, path := range d.paths {
		names[i] = filepath.Base(path)
	}
	return tx.QueryRowContext(ctx, `DECLARE @Id bigint;
EXEC [etl].[BeginDelivery] @Table = @p1, @IsDelta = @p2, @FileName = @p3, @IsShredded = @p4, @DeliveryId = @Id OUTPUT;
SELECT @Id;`,
		d.table.ID(), d.options.Delta, strings.Join(names, ", "), d.table.Format.IsDocument() && !d.result.Documents,
	).Scan(&d.result.DeliveryID)
}

func (d *delivery) end(ctx context.Context, tx *sql.Tx) error {
	footer, _ := json.Marshal(d.footer) // strings cannot fail
	_, err := tx.ExecContext(ctx, "EXEC [etl].[EndDelivery] @Table = @p1, @ExpectedRows = @p2, @DeliveryId = @p3, @FileHash = @p4, @Footer = @p5;",
		d.table.ID(), d.result.Rows, d.result.DeliveryID, d.hash.Sum(nil), sql.NullString{String: string(footer), Valid: d.footer != nil})
	return err
}

// Discard drops a source's open, pending or refused delivery.
func Discard(ctx context.Context, pool *sql.DB, t *model.Table) error {
	_, err := pool.ExecContext(ctx, "EXEC [etl].[DiscardDelivery] @Table = @p1;", t.ID())
	return err
}
