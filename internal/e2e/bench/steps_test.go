package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

// bareCasts converts the numbers, dates and times of the clean rows once more, with no test and no write.
func (s shape) bareCasts() string {
	counts := s.each(func(c column) string {
		if c.isText() || c.sqlType == "bit" { // etlgen does not use TRY_CAST for these
			return ""
		}
		return "COUNT(" + c.cast("NULLIF("+c.name+"_E1, N'')") + ")"
	})
	return "SELECT " + list(counts) + " FROM T1.Plain WHERE _ErrorCount IS NULL"
}

// BenchmarkSteps times each step alone, and the casts within typing, at one size and at ten times that.
func BenchmarkSteps(b *testing.B) {
	p := etltest.Deploy(b, mixed.source("Plain", "delivery = 'full'"))
	m, steps := newMeter(b, p.DB), []string{"Type", "Check", "Hash", "Historize"}
	samples := map[string][]sample{}
	for _, count := range []int{20_000, 200_000} {
		rows := mixed.rows(rand.New(rand.NewPCG(1, 2)), 1, count)
		for range repeats {
			p.Must(b, "TRUNCATE TABLE T2.Plain")
			p.Deliver("Plain", rows, delivery.Options{})
			for _, step := range steps {
				key := fmt.Sprint(step, count)
				samples[key] = append(samples[key], m.measure(count, "EXEC etl."+step+"Table N'Plain'"))
			}
			key := fmt.Sprint("Casts", count)
			samples[key] = append(samples[key], m.measure(count, mixed.bareCasts()))
		}
	}
	fmt.Printf("\nSteps of a first load at 20,000 and 200,000 rows, on %s\n", m.engine)
	for _, step := range append(steps, "Casts") {
		small, large := median(samples[step+"20000"]), median(samples[step+"200000"])
		fmt.Printf("  %-9s %s | %s  %4.1fx the time\n", step, small, large, large.seconds/small.seconds)
	}
}
