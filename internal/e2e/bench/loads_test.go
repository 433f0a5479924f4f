package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// contender takes a CSV file to a history as a scheduler would: one new connection to copy it, and one to process it.
type contender struct {
	label    string
	scratch  *testdb.DB
	history  string
	versions string // the rest of a SELECT of the versions that hold values, in order, with 1 for an open one
	load     func(file string)

	first, daily []sample
}

// etlgenContender is a program with one source, which has the given settings.
func etlgenContender(b *testing.B, label, program string, s shape, settings string) *contender {
	p := newProject(b, program, s.source("Item", "delivery = 'full'\n"+settings))
	p.run("generate")
	p.run("deploy")
	return &contender{
		label: label, scratch: p.DB, history: "T2.Item",
		versions: "CASE WHEN _ValidTill IS NULL THEN 1 END FROM T2.Item WHERE _IsDeleted = 0 ORDER BY Id, _ValidFrom",
		load: func(file string) {
			p.run("ingest", "Item", file)
			p.run("run", "Item")
		},
	}
}

// BenchmarkLoads compares first loads, and full deliveries with 2% changed, with two baselines and with the last release.
func BenchmarkLoads(b *testing.B) {
	for _, c := range []struct {
		name  string
		shape shape
		rows  int
	}{
		{"mixed", mixed, 100}, // what a load costs whatever its size: logins, parsing and planning
		{"mixed", mixed, 20_000},
		{"mixed", mixed, 200_000},
		{"wide", repeated(150, mixed[1:]...), 10_000},
		{"text", repeated(12, mixed[1], mixed[2], mixed[11]), 100_000},
	} {
		b.Run(fmt.Sprintf("%s-%d", c.name, c.rows), func(b *testing.B) { compareLoads(b, c.shape, c.rows) })
	}
}

func compareLoads(b *testing.B, s shape, count int) {
	baselines := []*contender{s.byHand(b), s.snapshot(b)}
	released := etlgenContender(b, "release "+string(testdb.SecondRelease), testdb.SecondRelease.Program(b), s, "")
	program := buildProgram(b)
	current := []*contender{
		etlgenContender(b, "etlgen", program, s, ""), etlgenContender(b, "etlgen, no skipping", program, s, "skip_unchanged = false"),
	}
	contenders := slices.Concat(baselines, []*contender{released}, current)
	meters := map[*contender]*meter{}
	for _, c := range contenders {
		meters[c] = newMeter(b, c.scratch)
	}
	random, file := rand.New(rand.NewPCG(uint64(count), uint64(len(s)))), filepath.Join(b.TempDir(), "rows.csv")
	rows := s.rows(random, 1, count)
	check(b, os.WriteFile(file, s.csv(b, rows), 0o600))
	for range repeats {
		for _, c := range contenders {
			c.scratch.Must(b, "TRUNCATE TABLE "+c.history)
			c.first = append(c.first, meters[c].measureWork(count, func() { c.load(file) }))
		}
	}
	for _, m := range meters {
		m.nightPasses()
	}
	for range repeats {
		s.nextDay(random, rows)
		check(b, os.WriteFile(file, s.csv(b, rows), 0o600))
		for _, c := range contenders {
			c.daily = append(c.daily, meters[c].measureWork(count, func() { c.load(file) }))
		}
	}
	requireSameHistory(b, contenders, s)

	fmt.Printf("\n%d rows of %d columns, on %s\n", count, len(s), meters[contenders[0]].engine)
	report := func(title string, of func(*contender) sample) {
		best := min(of(baselines[0]).seconds, of(baselines[1]).seconds)
		for _, c := range contenders {
			fmt.Printf("  %s  %-23s %s", title, c.label, of(c))
			if slices.Contains(current, c) {
				fmt.Printf("  %.2fx the speed of the better baseline, %.2fx the release's", best/of(c).seconds, of(released).seconds/of(c).seconds)
			}
			fmt.Println()
		}
	}
	report("first load", func(c *contender) sample { return median(c.first) })
	report("2% changed", func(c *contender) sample { return median(c.daily) })
}

// requireSameHistory compares all versions that hold values, and which of them are open.
func requireSameHistory(b *testing.B, contenders []*contender, s shape) {
	read := func(c *contender) []string { return c.scratch.Lines(b, "SELECT "+list(s.names())+", "+c.versions) }
	want := read(contenders[0])
	for _, c := range contenders[1:] {
		if got := read(c); len(got) == 0 || !slices.Equal(got, want) {
			b.Fatalf("the histories of %s and %s differ: %d versions against %d", c.label, contenders[0].label, len(got), len(want))
		}
	}
}
