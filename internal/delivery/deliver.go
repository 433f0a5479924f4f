// Package delivery copies the rows of files into E0 or E1, and reads and changes the ledger of deliveries.
package delivery

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/document"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Options adjust a delivery.
type Options struct {
	Delta    bool      // the files hold only some rows of a full source
	AsOf     time.Time // zero: the date in the files' names, or else the time of the run
	IsUTC    bool      // AsOf is in UTC, and not a local time in the source's time zone
	Inbox    string    // the folder within which the paths are; empty if the user has named the files
	Progress io.Writer // shows how far a long copy is, if it is a terminal
}

// Result describes a delivery that is now pending.
type Result struct {
	Source     string
	DeliveryID int64
	Rows       int64 // rows, or documents
	Documents  bool
	Faulty     int64 // rows or documents that the run will reject for a fault that reading found
	FirstFault string
	IsRepeated bool // the source appends and has already loaded this content, so no run will take it
}

func (r *Result) countFault(description string) {
	r.Faulty++
	r.FirstFault = cmp.Or(r.FirstFault, description)
}

// Deliver copies files into E0 or E1, as one delivery for each source. It is one transaction, which it hands to finish.
// What finish does not commit is rolled back.
func Deliver(ctx context.Context, pool *sql.DB, shares []Share, options Options, finish func(*sql.Tx) error) ([]Result, error) {
	if t := shares[0].Source; t.Format.IsPulled() {
		return nil, fmt.Errorf("%s takes no files: its run reads the rows from the database", t.ID())
	}
	deliveries, err := newDeliveries(shares, options)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	// A cancelled context would roll back at once, in the middle of the bulk copy's stream.
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	var results []Result
	for _, d := range deliveries {
		if err := d.begin(ctx, tx); err != nil {
			return nil, err
		}
		if err := d.copy(ctx, conn); err != nil {
			return nil, err
		}
		if err := d.end(ctx, tx); err != nil {
			return nil, err
		}
		d.result.Source = d.table.ID()
		results = append(results, d.result)
	}
	if err := DateByNames(ctx, tx, shares[0].Source.Set); err != nil {
		return nil, err
	}
	return results, finish(tx)
}

// dateOfNames is the date on which the names of a delivery's files agree. It is zero if none has one.
func dateOfNames(t *model.Table, names []string) (date time.Time, err error) {
	for i, name := range names {
		at, err := t.Arrival.Files.Date(name)
		if err != nil {
			return at, err
		}
		if i > 0 && !at.Equal(date) {
			return at, fmt.Errorf("%s and %s have different dates, but a delivery can have only one; "+
				"load them with `etlgen run --inbox`, or give --as-of", names[0], name)
		}
		date = at
	}
	return date, nil
}

// isTabular distinguishes a file of corrections for a JSON or XML source from its documents.
func isTabular(path string) bool {
	return slices.Contains([]string{".csv", ".xlsx"}, strings.ToLower(filepath.Ext(path)))
}

func (d *delivery) begin(ctx context.Context, tx *sql.Tx) error {
	name := strings.Join(d.names, ", ")
	if d.table.Arrival.Parts && len(d.names) > 2 {
		name = fmt.Sprintf("%s, and %d more parts", d.names[0], len(d.names)-1)
	}
	return tx.QueryRowContext(ctx, db.Prefixed(ctx, `DECLARE @Id bigint, @At datetime2(7) = CAST(@p5 AS datetime2(7));
EXEC [etl].[BeginDelivery] @Table = @p1, @IsDelta = @p2, @FileName = @p3, @IsShredded = @p4, @DeliveryId = @Id OUTPUT, @AsOf = @At,
@IsUtc = @p6;
SELECT @Id;`),
		d.table.ID(), d.options.Delta, name, d.table.Format.IsDocument() && !d.result.Documents,
		db.TimeText(d.options.AsOf), d.options.IsUTC,
	).Scan(&d.result.DeliveryID)
}

func (d *delivery) end(ctx context.Context, tx *sql.Tx) error {
	files, _ := json.Marshal(d.files) // strings and bytes cannot fail
	hasLastLineEnd := sql.NullBool{Bool: d.lastLine == ingest.LastLineEnded, Valid: d.lastLine != ingest.LastLineUnknown}
	call := db.Prefixed(ctx, `EXEC [etl].[EndDelivery] @Table = @p1, @ExpectedRows = @p2, @DeliveryId = @p3, @FileHash = @p4, @Files = @p5,
@IsCorrection = @p6, @HasLastLineEnd = @p7`)
	if d.table.Arrival.Parts && !d.isCorrection {
		call += ", @HasParts = 1"
	}
	return tx.QueryRowContext(ctx, call+db.Prefixed(ctx, `;
SELECT COUNT(*) FROM [etl].[Delivery] WHERE [TableName] = @p1 AND [DeliveryId] = @p3 AND [State] = 'repeated';`),
		d.table.ID(), d.result.Rows, d.result.DeliveryID, d.hash.Sum(nil), string(files), d.isCorrection, hasLastLineEnd,
	).Scan(&d.result.IsRepeated)
}

// delivery reads and hashes its files in one goroutine while another sends their rows to the server.
type delivery struct {
	table        *model.Table
	paths, names []string // on the disk, and in the ledger
	options      Options
	hash         hash.Hash // of all files, one after the other
	files        []File    // those that have been read
	progress     *progress
	result       Result
	lastLine     ingest.LastLine // of all files
	isCorrection bool
}

func newDelivery(t *model.Table, paths []string, options Options) (*delivery, error) {
	d := &delivery{table: t, options: options, hash: sha256.New(), progress: newProgress(options.Progress)}
	if d.result.Documents = t.Format.IsDocument() && !slices.ContainsFunc(paths, isTabular); d.result.Documents {
		d.table = t.Source.Document
	}
	var seen []os.FileInfo
	for _, path := range paths {
		name := d.table.Arrival.Files.NameOf(path)
		if options.Inbox != "" {
			name, path = path, filepath.Join(options.Inbox, path)
		}
		d.paths, d.names = append(d.paths, path), append(d.names, name)
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder; name its files, or use `etlgen run --inbox`", path)
		case slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
			return nil, fmt.Errorf("%s is named twice", path)
		case d.result.Documents && info.Size() > document.MaxSize:
			return nil, fmt.Errorf("%s: %w", path, document.ErrTooLarge)
		}
		seen = append(seen, info)
		d.progress.total += info.Size()
	}
	return d, nil
}
