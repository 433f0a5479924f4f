package process

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

var epoch = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// combinations lists all that the metadata allows of scope, identity, changes, history and skip_unchanged.
func combinations(inPlace bool) (all []*combination) {
	add := func(c combination) {
		c.name, c.inPlace, c.history = fmt.Sprint("S", len(all)), inPlace, map[string][]stored{}
		all = append(all, &c)
	}
	for _, c := range []combination{{full: true}, {full: true, scoped: true}, {}} {
		c.changes, c.identity = "none", "values"
		add(c)
		c.identity = "key"
		add(c)
		c.skip = true
		add(c)
	}
	add(combination{identity: "append", changes: "none"})
	for _, changes := range []string{"operation", "order_by", "at"} {
		add(combination{identity: "key", changes: changes})
	}
	return all
}

func (c *combination) metadata() string {
	const values = `{ name = "Id", type = "int" }, { name = "Branch", type = "char(1)" },
		{ name = "Team", type = "int" }, { name = "Amount", type = "int" }`
	settings := map[string]string{"key": `key = "Id"`, "values": "key = []"}[c.identity] + "\n" + map[string]string{
		"operation": `changes = { operation = "Op", delete = ["D"] }`,
		"order_by":  `changes = { operation = "Op", delete = ["D"], order_by = ["At", "Seq"] }`,
		"at":        `changes = { operation = "Op", delete = ["D"], at = "At", order_by = "Seq" }`,
	}[c.changes]
	delivery, history, columns := "delta", "scd2", values
	switch {
	case c.identity == "append":
		delivery = "append"
	case c.full:
		delivery = "full"
	case c.changes != "none":
		columns += `, { name = "Op", type = "char(1)" }, { name = "At", type = "datetime2(0)" }, { name = "Seq", type = "int" }`
	}
	if c.scoped {
		settings += `scope = "Branch"`
	}
	if c.inPlace {
		history = "scd1"
	}
	return fmt.Sprintf(`
[source.%[1]s]
delivery = %[2]q
history = %[3]q
skip_unchanged = %[4]t
max_deleted_percent = 100
max_rejected_percent = 100
%[5]s
columns = [%[6]s]

[target.%[1]s_Copy]
delivery = "delta"
key = "Hash"
filter = "Gone = 0"
select = """SELECT %[8]s AS Hash, Id, Branch, Team, Amount, _IsDeleted AS Gone FROM T2.%[1]s
	WHERE _ValidTill IS NULL AND _JobInstanceId > @Since"""
columns = [{ name = "Hash", type = "varchar(66)" }, { name = "Gone", type = "bit" }, %[7]s]
`, c.name, delivery, history, c.skip, settings, columns, values, sqltype.TextOfKnown("_KeyHash", tsql.HashType, tsql.HashType))
}

// feed makes deliveries that mostly repeat the one before, and changes that overlap and sometimes come late.
type feed struct {
	*rand.Rand
	table, sent, delayed []event
	seq                  int
}

func (f *feed) pick(choices ...string) string { return choices[f.IntN(len(choices))] }

func (f *feed) row(id int) event {
	return event{op: "U", id: strconv.Itoa(id), branch: "AB"[id%2 : id%2+1], team: f.pick("1", "2", "3"),
		amount: f.pick("1", "1", "2", "2", "3", "x")}
}

func (f *feed) state(round int) (rows []event) {
	f.table = append(f.table, f.row(len(f.table)), f.row(len(f.table)+1))
	for id := range f.table {
		if f.IntN(3) == 0 {
			f.table[id] = f.row(id)
		}
		copies := []int{0, 0, 1, 1, 1, 1, 1, 1, 1, 2}[f.IntN(10)]
		rows = append(rows, slices.Repeat(f.table[id:id+1], max(copies, 1-id/2))...)
	}
	for i := range rows {
		if round%2 == 1 && rows[i].amount == "x" { // every other delivery is clean, so that sources without a key delete too
			rows[i].amount = "3"
		}
	}
	if round%4 == 2 {
		rows = append(rows, event{op: "U", id: "x", branch: f.pick("A", "B"), team: "1", amount: "1"})
	}
	return rows
}

func (f *feed) changes() []event {
	rows := slices.Concat(f.sent[max(0, len(f.sent)-3):], f.delayed)
	f.delayed = nil
	for range 9 {
		row := f.row(f.IntN(6))
		f.seq++
		row.seq, row.op = f.seq, f.pick("U", "U", "D")
		if f.sent = append(f.sent, row); f.IntN(8) == 0 {
			f.delayed = append(f.delayed, row)
		} else {
			rows = append(rows, row)
		}
	}
	f.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

// TestCombinations checks each kind of source against the reference, with a vault and a target behind it, and two laws:
// a preview reports the counts of the run, and an undo leaves the history and the vault as they were.
func TestCombinations(t *testing.T) {
	t.Parallel()
	seeds := 1
	if os.Getenv("ETLGEN_LONG") == "1" {
		seeds = 6
	}
	for seed := range seeds {
		for _, inPlace := range []bool{false, true} {
			t.Run(fmt.Sprintf("seed %d, scd1 %t", seed, inPlace), func(t *testing.T) {
				w := &warehouse{t: t, sources: combinations(inPlace), feed: feed{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}}
				metadata := vaultOver(w.sources)
				for _, c := range w.sources {
					metadata += c.metadata()
				}
				w.Process = etltest.Deploy(t, metadata)
				w.Run(run.Options{})
				w.table = []event{w.row(0), w.row(1), w.row(2), w.row(3)}
				for round := range map[bool]int{false: 8, true: 5}[inPlace] {
					w.round(round)
				}
				require.Positive(t, w.undone)
			})
		}
	}
}

type warehouse struct {
	*etltest.Process
	feed
	t       *testing.T
	sources []*combination
	undone  int
}

func (w *warehouse) round(round int) {
	state, changes := w.state(round), w.changes()
	storedBefore, before, previews := w.everything(), map[string]map[string][]stored{}, map[string]run.Job{}
	for _, c := range w.sources {
		rows, minute := state, 1000+10*round
		if c.changes != "none" {
			rows = changes
		} else if c.scoped {
			// The clock of the branch A is far ahead of the other's.
			branch := "AB"[round/2%2 : round/2%2+1]
			rows = slices.DeleteFunc(slices.Clone(rows), func(e event) bool { return e.branch != branch })
			minute += map[string]int{"A": 500}[branch]
		}
		history, preview := c.snapshot(), w.previewAndDeliver(c, rows, minute)
		require.Equal(w.t, c.deliver(rows, minute), preview.Succeeded(), "%+v", preview)
		if preview.Succeeded() {
			before[c.name], previews["source."+c.name] = history, preview
		}
	}
	for _, job := range w.run() {
		if want, ok := previews[job.Table]; ok {
			job.ID, job.Step, job.File, job.StartedAt, job.Seconds, job.Login = 0, want.Step, "", time.Time{}, 0, ""
			require.Equal(w.t, want, job, "the preview of round %d", round)
		}
	}
	w.verify(round)
	if round%3 == 1 {
		return
	}
	whole := true
	for _, i := range w.Perm(len(w.sources)) {
		c := w.sources[i]
		if round%3 == 2 && w.IntN(2) == 0 {
			whole = false
		} else if before[c.name] != nil {
			_, err := delivery.Undo(w.t.Context(), w.DB.DB, c.name, false)
			require.NoError(w.t, err, c.name)
			c.history = before[c.name]
			w.undone++
		}
	}
	if whole {
		require.Equal(w.t, storedBefore, w.everything(), "after the undo of round %d", round)
	}
	w.verifyVault()
	w.run()
	w.verify(round)
}

func (w *warehouse) run() []run.Job {
	jobs := w.Run(run.Options{})
	for _, job := range jobs {
		require.True(w.t, job.Succeeded(), "%+v", job)
	}
	return jobs
}

// previewAndDeliver leaves out a file that the preview refuses.
func (w *warehouse) previewAndDeliver(c *combination, rows []event, minute int) run.Job {
	text := "Op,At,Seq,Id,Branch,Team,Amount\n"
	for _, e := range rows {
		at := epoch.Add(time.Duration(e.seq/2) * time.Minute).Format(time.DateTime)
		text += fmt.Sprintf("%s,%s,%d,%s\n", e.op, at, e.seq, strings.ReplaceAll(e.values(), "|", ","))
	}
	path, options := filepath.Join(w.t.TempDir(), "rows.csv"), delivery.Options{AsOf: epoch.Add(time.Duration(minute) * time.Minute)}
	require.NoError(w.t, os.WriteFile(path, []byte(text), 0o600))
	shares := []delivery.Share{{Source: w.Project.Source(c.name), Paths: []string{path}}}
	previews, err := run.PreviewFiles(w.t.Context(), w.DB.DB, shares, options, run.PreviewOptions{Examples: 1})
	require.NoError(w.t, err, c.name)
	if previews[0].Job.Succeeded() {
		w.Ingest(c.name, path, options)
	}
	return previews[0].Job
}

func (w *warehouse) sorted(query string) []string {
	return slices.Sorted(slices.Values(w.Lines(w.t, query)))
}

func (w *warehouse) verify(round int) {
	for _, c := range w.sources {
		require.Equal(w.t, c.lines(), w.sorted(`SELECT Id, Branch, Team, Amount, _IsDeleted,
			DATEDIFF(minute, '20200101', _ValidFrom), DATEDIFF(minute, '20200101', _ValidTill) FROM T2.`+c.name),
			"round %d, %s", round, c.metadata())
		w.Expect(`SELECT _VersionId FROM T2.` + c.name + ` WHERE _ValidTill <= _ValidFrom`)
		const live = "SELECT Id, Branch, Team, Amount FROM "
		require.Equal(w.t, w.sorted(live+"T2."+c.name+"_Current"), w.sorted(live+"L2."+c.name+"_Copy_Current"), "the target of %s", c.name)
	}
	w.verifyVault()
}
