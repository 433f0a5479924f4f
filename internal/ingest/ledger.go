package ingest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
)

// DeliveredFile is one file of a delivery.
type DeliveredFile struct {
	Name string `json:"name"`
	Hash []byte `json:"sha256"`
}

// LedgerEntry is a row of etl.Delivery.
type LedgerEntry struct {
	ID          int64
	State       string
	Files       []DeliveredFile // none if another tool made the delivery
	AsOf        time.Time       // the time given at ingest, if any
	DatedAt     time.Time       // the time as of which it was run, if it was
	IsFull      bool
	IsLate      bool
	WasAccepted bool // it was accepted despite the guards
}

// Ledger lists the deliveries of a source, oldest first.
func Ledger(ctx context.Context, q db.Querier, t *model.Table) ([]LedgerEntry, error) {
	type row struct {
		LedgerEntry
		file          DeliveredFile
		files         string
		asOf, datedAt sql.NullTime
	}
	rows, err := db.Select(ctx, q, func(r *row) []any {
		return []any{&r.ID, &r.State, &r.file.Name, &r.file.Hash, &r.files, &r.asOf, &r.datedAt, &r.IsFull, &r.IsLate, &r.WasAccepted}
	}, db.Prefixed(ctx, `SELECT d.DeliveryId, d.State, COALESCE(d.FileName, N''), d.FileHash, COALESCE(d.Files, N''), d.AsOf, d.DatedAt,
			d.IsFull, d.IsLate, d.IsAccepted
		FROM etl.Delivery AS d WHERE d.TableName = @p1 ORDER BY d.DeliveryId`), t.ID())
	records := make([]LedgerEntry, len(rows))
	for i, r := range rows {
		r.AsOf, r.DatedAt = r.asOf.Time, r.datedAt.Time
		if r.files != "" {
			if err := json.Unmarshal([]byte(r.files), &r.Files); err != nil {
				return nil, err
			}
		} else if r.file.Name != "" && r.file.Hash != nil {
			r.Files = []DeliveredFile{r.file}
		}
		records[i] = r.LedgerEntry
	}
	return records, err
}

// IsIn reports whether all files of the delivery are in dir, unchanged.
func (r LedgerEntry) IsIn(dir string) bool {
	return r.Files != nil && !slices.ContainsFunc(r.Files, func(f DeliveredFile) bool {
		hash, err := HashFile(filepath.Join(dir, f.Name))
		return err != nil || !bytes.Equal(hash, f.Hash)
	})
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
