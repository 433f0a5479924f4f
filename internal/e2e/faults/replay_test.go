package faults

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

const rates = `
[source.Rate]
delivery = "full"
key = "No"
files = "rates_{yyyyMMdd}.csv"
columns = [{ name = "No", type = "int" }, { name = "Price", type = "int" }]

[hub.Rate]
key = "No"
sources = [{ source = "Rate" }]

[satellite.Price]
parent = "hub.Rate"
source = "Rate"
columns = ["Price"]

[pit.Rate]
parent = "hub.Rate"
satellites = ["Price"]
`

// TestInterruptedReplayAndUndo strikes each at a random write, repeats it, and compares with an undisturbed database.
func TestInterruptedReplayAndUndo(t *testing.T) {
	t.Parallel()
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 0))
	write(t, filepath.Join(dir, "metadata", "rates.toml"), rates)
	tables := map[string][]string{"all": {"etl.Delivery", "T2.Rate", "DV.Hub_Rate", "DV.Sat_Price", "DV.Pit_Rate"}}
	first, second := etltest.Deploy(t, rates), etltest.Deploy(t, rates)
	calm, struck := newGate(t, first.DB, tables), newVictim(newGate(t, second.DB, tables), dir)
	state := func(g *gate) []string {
		return slices.Sorted(slices.Values(g.db.Lines(t, `SELECT No, Price, _ValidFrom, _ValidTill, _IsDeleted FROM T2.Rate;
			SELECT No, _LoadDate FROM DV.Hub_Rate; SELECT _KeyHash, _LoadDate, _IsDeleted, Price FROM DV.Sat_Price;
			SELECT _KeyHash, _ValidFrom, _ValidTill, Price_LoadDate FROM DV.Pit_Rate; SELECT Reason FROM etl.Attention;`)))
	}
	arrive := func(day int) {
		path, past := filepath.Join(dir, "inbox", fmt.Sprintf("rates_202401%02d.csv", day)), time.Now().Add(-time.Hour)
		write(t, path, fmt.Sprintf("No,Price\n0,%d\n%d,1\n99,%d\n", day, day, day/2))
		must(t, os.Chtimes(path, past, past))
	}
	replay := inboxCommand(first.Project, filepath.Join(dir, "inbox"), run.Options{Replay: true})
	undo := command{[]string{"undo", "Rate"}, func(ctx context.Context, pool *sql.DB) error {
		_, err := ingest.Undo(ctx, pool, "Rate")
		return err
	}}
	for round := range 2 * len(faults) {
		arrive(4*round + 2)
		arrive(4*round + 3)
		must(t, replay.on(t.Context(), calm.db.DB))
		must(t, replay.on(t.Context(), struck.db.DB))
		arrive(4*round + 1)
		for _, c := range []command{replay, undo} {
			before := calm.mark("all")
			must(t, c.on(t.Context(), calm.db.DB))
			nth, fault := 1+random.IntN(calm.mark("all")-before-1), faults[round%len(faults)]
			struck.shut("all", nth)
			require.Error(t, fault.strike(struck, c))
			must(t, c.on(t.Context(), struck.db.DB))
			require.Equal(t, state(calm), state(struck.gate), "%s at write %d of %s", fault.name, nth, c.args[0])
		}
	}
}
