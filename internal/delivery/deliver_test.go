package delivery

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/testkit/filetest"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

var twelveColumns = strings.Fields("a b c d e f g h i j k l")

// deployed gives a database with one source of twelve columns.
func deployed(t testing.TB) (*testdb.DB, *model.Table) {
	t.Helper()
	scratch, table := testdb.New(t), filetest.Source(t, "", twelveColumns...)
	gentest.Deploy(t, scratch, &model.Project{Tables: []*model.Table{table}, Order: []*model.Entity{&table.Entity}})
	return scratch, table
}

// writeRows makes a file of mixed values that ends with tail.
func writeRows(t testing.TB, count int, tail string) (path string, rows [][]string) {
	t.Helper()
	var text strings.Builder
	text.WriteString(strings.Join(twelveColumns, ";") + "\n")
	for i := range count {
		line := fmt.Sprintf("%d;Müller %d;Herr;Hauptstraße %d;%05d;Köln;18.02.2024;1.234,%02d;ja;0221 %d;;DE", i, i, i%200, i%99999, i%100, i)
		text.WriteString(line + "\n")
		rows = append(rows, strings.Split(line, ";"))
	}
	path = filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(text.String()+tail), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, rows
}

func TestInterruptedDeliveryLeavesNothing(t *testing.T) {
	scratch, table := deployed(t)
	valid, _ := writeRows(t, 20_000, "")
	broken, _ := writeRows(t, 20_000, "\xFF")
	const state = "SELECT (SELECT COUNT(*) FROM etl.Delivery), (SELECT COUNT(*) FROM E1.S)"

	_, err := deliverOne(t.Context(), scratch.DB, table, []string{broken}, Options{})
	require.ErrorContains(t, err, "line 20002 is not valid UTF-8")
	require.Equal(t, []string{"0|0"}, scratch.Lines(t, state))

	for wait := time.Millisecond; ; wait *= 3 {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		_, err := deliverOne(ctx, scratch.DB, table, []string{valid}, Options{})
		cancel()
		if err == nil {
			break
		}
		if require.Equal(t, []string{"0|0"}, scratch.Lines(t, state)); wait > time.Minute {
			t.Fatal(err)
		}
	}
	require.Equal(t, []string{"1|20000"}, scratch.Lines(t, state))
}

func deliverOne(ctx context.Context, pool *sql.DB, t *model.Table, paths []string, options Options) (Result, error) {
	results, err := Deliver(ctx, pool, []Share{{t, paths}}, options, (*sql.Tx).Commit)
	return append(results, Result{})[0], err
}
