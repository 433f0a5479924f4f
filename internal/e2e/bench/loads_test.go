package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

var contenders = []struct{ label, batch, history string }{
	{"(a) by hand", "EXEC dbo.RunHand", "dbo.Hand"},
	{"(b) snapshot", "EXEC dbo.RunSnapshot", "dbo.Snapshot"},
	{"etlgen", "EXEC etl.RunTable N'Plain'", "T2.Plain"},
	{"etlgen, skip_unchanged", "EXEC etl.RunTable N'Skipping'", "T2.Skipping"},
}

// BenchmarkLoads compares first loads, and full deliveries with 2% changed, with both baselines.
func BenchmarkLoads(b *testing.B) {
	for _, c := range []struct {
		name  string
		shape shape
		rows  int
	}{
		{"mixed", mixed, 20_000},
		{"mixed", mixed, 200_000},
		{"wide", repeated(150, mixed[1:]...), 10_000},
		{"text", repeated(12, mixed[1], mixed[2], mixed[11]), 100_000},
	} {
		b.Run(fmt.Sprintf("%s-%d", c.name, c.rows), func(b *testing.B) { compareLoads(b, c.shape, c.rows) })
	}
}

func compareLoads(b *testing.B, s shape, count int) {
	p := etltest.Deploy(b, s.source("Plain", "delivery = 'full'")+s.source("Skipping", "delivery = 'full'\nskip_unchanged = true"))
	for _, batch := range slices.Concat(s.byHand(), s.snapshot()) {
		p.Must(b, batch)
	}
	m, random := newMeter(b, p.DB), rand.New(rand.NewPCG(uint64(count), uint64(len(s))))
	rows := s.rows(random, 1, count)
	round := func(samples [][]sample) {
		p.Deliver("Plain", rows, ingest.Options{})
		p.Deliver("Skipping", rows, ingest.Options{})
		for i, c := range contenders {
			samples[i] = append(samples[i], m.measure(count, c.batch))
		}
	}
	first, daily := make([][]sample, len(contenders)), make([][]sample, len(contenders))
	for range repeats {
		for _, c := range contenders {
			p.Must(b, "TRUNCATE TABLE "+c.history)
		}
		round(first)
	}
	m.nightPasses()
	for range repeats {
		s.nextDay(random, rows)
		round(daily)
	}
	requireSameHistory(b, p, s)
	fmt.Printf("\n%d rows of %d columns, on %s\n", count, len(s), m.engine)
	report("first load", first, median(first[0]).seconds, "(a)")
	report("2% changed", daily, min(median(daily[0]).seconds, median(daily[1]).seconds), "the better baseline")
}

func report(title string, samples [][]sample, baseline float64, against string) {
	for i, c := range contenders {
		fmt.Printf("  %s  %-23s %s", title, c.label, median(samples[i]))
		if i >= 2 {
			fmt.Printf("  %5.2fx the speed of %s", baseline/median(samples[i]).seconds, against)
		}
		fmt.Println()
	}
}

// requireSameHistory compares all versions that hold values, and which of them are open.
func requireSameHistory(b *testing.B, p *etltest.Process, s shape) {
	var want []string
	for i, c := range contenders {
		query := "SELECT %s, CASE WHEN ValidTill IS NULL THEN 1 END FROM %s ORDER BY Id, ValidFrom"
		if i >= 2 {
			query = "SELECT %s, CASE WHEN _ValidTill IS NULL THEN 1 END FROM %s WHERE _IsDeleted = 0 ORDER BY Id, _ValidFrom"
		}
		got := p.Lines(b, fmt.Sprintf(query, list(s.names()), c.history))
		if i == 0 {
			want = got
		}
		if len(got) == 0 || !slices.Equal(got, want) {
			b.Fatalf("%s has another history than %s: %d versions against %d", c.label, contenders[0].label, len(got), len(want))
		}
	}
}

// BenchmarkSteps times each step alone, at one size and at ten times that.
func BenchmarkSteps(b *testing.B) {
	p := etltest.Deploy(b, mixed.source("Plain", "delivery = 'full'"))
	m, steps := newMeter(b, p.DB), []string{"Type", "Check", "Hash", "Historize"}
	samples := map[string][]sample{}
	for _, count := range []int{20_000, 200_000} {
		rows := mixed.rows(rand.New(rand.NewPCG(1, 2)), 1, count)
		for range repeats {
			p.Must(b, "TRUNCATE TABLE T2.Plain")
			p.Deliver("Plain", rows, ingest.Options{})
			for _, step := range steps {
				key := fmt.Sprint(step, count)
				samples[key] = append(samples[key], m.measure(count, "EXEC etl."+step+"Table N'Plain'"))
			}
		}
	}
	fmt.Printf("\nSteps of a first load at 20,000 and 200,000 rows, on %s\n", m.engine)
	for _, step := range steps {
		small, large := median(samples[step+"20000"]), median(samples[step+"200000"])
		fmt.Printf("  %-9s %s | %s  %4.1fx the time\n", step, small, large, large.seconds/small.seconds)
	}
}
