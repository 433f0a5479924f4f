package delivery

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
)

// File is one file of a delivery.
type File struct {
	Name     string    `json:"name"`
	Hash     []byte    `json:"sha256"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// LedgerRow is a row of etl.Delivery.
type LedgerRow struct {
	Source    *model.Table
	ID, JobID int64
	State     string
	Files     []File    // none if another tool made the delivery
	DatedAt   time.Time // in UTC; zero if it has no date of its own and has not run, or is a correction
	At        time.Time // the same in the source's local time; for a correction, the time at which it took effect

	HasOwnDate, IsFull, IsCorrection, IsLate bool
	WasLoaded, WasAccepted, HoldsDeletes     bool
}

// Name is the name of the delivery's first file, or else its number.
func (r LedgerRow) Name() string {
	if r.Files == nil {
		return fmt.Sprint("delivery ", r.ID)
	}
	return r.Files[0].Name
}

// LocalTime is a time, or for the zero time the server's, in the zone of a set.
func LocalTime(ctx context.Context, pool *sql.DB, set *model.Set, at time.Time) (local time.Time, err error) {
	err = pool.QueryRowContext(ctx,
		`SELECT CAST(ISNULL(CAST(@p1 AS datetime2(7)), SYSUTCDATETIME()) AT TIME ZONE 'UTC' AT TIME ZONE @p2 AS datetime2(7))`,
		db.TimeText(at), zoneOf(set)).Scan(&local)
	return local.UTC(), err
}

func zoneOf(set *model.Set) string { return cmp.Or(set.Members[0].Arrival.TimeZone, "UTC") }

// Ledger lists the deliveries to the sources of a set, oldest first.
func Ledger(ctx context.Context, pool *sql.DB, set *model.Set) (ledger []LedgerRow, err error) {
	if err := DateByNames(ctx, pool, set); err != nil {
		return nil, err
	}
	type row struct {
		LedgerRow
		file        File
		files       sql.NullString
		datedAt, at sql.NullTime
	}
	for _, t := range set.Members {
		rows, err := db.Select(ctx, pool, func(r *row) []any {
			return []any{
				&r.ID, &r.JobID, &r.State, &r.file.Name, &r.file.Hash, &r.files, &r.datedAt, &r.at,
				&r.HasOwnDate, &r.IsFull, &r.IsCorrection, &r.IsLate, &r.WasLoaded, &r.WasAccepted, &r.HoldsDeletes,
			}
		}, db.Prefixed(ctx, `SELECT d.DeliveryId, ISNULL(d.JobInstanceId, 0), d.State, ISNULL(d.FileName, N''), d.FileHash, d.Files,
				ISNULL(d.AsOf, d.DatedAt), CAST(COALESCE(d.AsOf, d.DatedAt, j.AsOf) AT TIME ZONE 'UTC' AT TIME ZONE @p2 AS datetime2(7)),
				IIF(d.AsOf IS NULL, 0, 1), d.IsFull, d.IsCorrection, d.IsLate, IIF(d.LastVersionBefore IS NULL, 0, 1), d.IsAccepted,
				IIF(h.JobInstanceId IS NULL, 0, 1)
			FROM etl.Delivery AS d LEFT JOIN etl.HeldDelete AS h ON h.TableName = @p1 AND h.JobInstanceId = d.JobInstanceId
			LEFT JOIN etl.JobInstance AS j WITH (READUNCOMMITTED) ON j.JobInstanceId = d.JobInstanceId
			WHERE d.TableName = @p1`), t.ID(), zoneOf(set))
		for _, r := range rows {
			if r.Source, r.DatedAt, r.At = t, r.datedAt.Time, r.at.Time.UTC(); r.files.Valid {
				err = cmp.Or(err, json.Unmarshal([]byte(r.files.String), &r.Files))
			} else if r.file.Name != "" && r.file.Hash != nil {
				r.Files = []File{r.file}
			}
			ledger = append(ledger, r.LedgerRow)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(ledger, func(a, b LedgerRow) int { return cmp.Compare(a.ID, b.ID) })
	return ledger, nil
}

// SaveFiles stores new sizes and times for the files of a delivery.
func (r LedgerRow) SaveFiles(ctx context.Context, pool *sql.DB) error {
	files, _ := json.Marshal(r.Files) // the times are those of real files
	_, err := pool.ExecContext(ctx, db.Prefixed(ctx, `EXEC etl.AmendDelivery @p1, @p2, @Files = @p3;`), r.Source.ID(), r.ID, string(files))
	return err
}

// DateByNames gives the deliveries that were loaded before `files` had a date the date in their names.
// The time of their run would make the next file late.
func DateByNames(ctx context.Context, q db.Querier, set *model.Set) error {
	for _, t := range set.Members {
		files := cmp.Or(t.Source.Document, t).Arrival.Files
		if !files.IsDated() {
			continue
		}
		undated, err := db.Select(ctx, q, func(r *[2]string) []any { return []any{&r[0], &r[1]} }, db.Prefixed(ctx, `
			SELECT DeliveryId, FileName FROM etl.Delivery
			WHERE TableName = @p1 AND State = 'processed' AND AsOf IS NULL AND IsCorrection = 0 AND FileName IS NOT NULL`), t.ID())
		for _, r := range undated {
			first, _, _ := strings.Cut(r[1], ", ")
			if at, _ := files.Date(first); !at.IsZero() && err == nil {
				_, err = db.SelectColumn[string](ctx, q, db.Prefixed(ctx, `DECLARE @At datetime2(7) = CAST(@p3 AS datetime2(7));
					EXEC etl.AmendDelivery @p1, @p2, @AsOf = @At;`), t.ID(), r[0], db.TimeText(at))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// HashFile computes the hash that a delivery of this file would record.
func HashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content := sha256.New()
	_, err = io.Copy(content, file)
	return content.Sum(nil), err
}

// Undo removes the last processed delivery of a source from the history, and describes what it did.
func Undo(ctx context.Context, pool *sql.DB, source string, accept bool) (message string, err error) {
	batch := db.Prefixed(ctx, `DECLARE @Done nvarchar(max); EXEC etl.UndoDelivery @p1, @Message = @Done OUTPUT, @Accept = @p2; SELECT @Done;`)
	err = db.InTransaction(ctx, pool, func(tx *sql.Tx) error { return tx.QueryRowContext(ctx, batch, source, accept).Scan(&message) })
	return message, err
}

// Discard drops a source's open, pending or refused delivery.
func Discard(ctx context.Context, pool *sql.DB, source string) error {
	_, err := pool.ExecContext(ctx, db.Prefixed(ctx, "EXEC [etl].[DiscardDelivery] @Table = @p1;"), source)
	return err
}
