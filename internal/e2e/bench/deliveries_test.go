package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

const scopeAndFeed = `
[source.Scope]
delivery = "full"
key = "Id"
scope = "Branch"
columns = [{ name = "Id", type = "int" }, { name = "Branch", type = "int" }, { name = "Name", type = "nvarchar(50)" }]

[source.Feed]
delivery = "delta"
key = "Id"
changes = { operation = "Op", delete = ["D"], at = "At" }
columns = [
  { name = "Id", type = "int" }, { name = "Op", type = "char(1)" }, { name = "Name", type = "nvarchar(50)" },
  { name = "At", type = "datetime2(0)" },
]

[hub.Item]
key = "Id"
sources = [{ source = "Scope" }, { source = "Feed" }]

[satellite.ScopeName]
parent = "hub.Item"
source = "Scope"
columns = ["Name"]

[satellite.FeedName]
parent = "hub.Item"
source = "Feed"
columns = ["Name"]

[pit.Items]
parent = "hub.Item"
satellites = ["ScopeName", "FeedName"]
`

// BenchmarkDeliveries takes one scope of 1,000 rows and a feed of 1,000 changes through T2 and the vault and undoes them,
// over a history of two sizes. In each, 800 rows change, 100 are deleted and 100 are new.
func BenchmarkDeliveries(b *testing.B) {
	seconds := map[string][]float64{}
	fmt.Println()
	for _, history := range []int{20_000, 200_000} {
		p := etltest.Deploy(b, scopeAndFeed)
		m, random, name := newMeter(b, p.DB), rand.New(rand.NewPCG(5, 6)), words(2)
		rows := func(source string, day, from, to int) (all [][]string) {
			at := time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateTime)
			for i := from; i < to; i++ {
				id, op := i, "U"
				if day > 0 && i%10 == 0 {
					id += history
				} else if day > 0 && i%10 == 1 {
					op = "D"
				}
				if source == "Scope" {
					all = append(all, []string{strconv.Itoa(id), strconv.Itoa(i / 1000), name(random)})
				} else {
					all = append(all, []string{strconv.Itoa(id), op, name(random), at})
				}
			}
			return all
		}
		for _, source := range []string{"Scope", "Feed"} {
			p.Deliver(source, rows(source, 0, 0, history), delivery.Options{})
		}
		m.measure(history, "EXEC etl.RunAll")
		m.nightPasses()
		samples := map[string][]sample{}
		for day := 1; day <= 2*repeats+1; day++ {
			for _, source := range []string{"Scope", "Feed"} {
				p.Deliver(source, rows(source, day, 1000*day, 1000*day+1000), delivery.Options{})
				samples[source] = append(samples[source], m.measure(1000, "EXEC etl.RunAll"))
				samples[source+", undone"] = append(samples[source+", undone"], m.measure(1000, "EXEC etl.UndoDelivery N'"+source+"'"))
			}
		}
		p.Expect("SELECT (SELECT COUNT(*) FROM T2.Scope), (SELECT COUNT(*) FROM T2.Feed), COUNT(Id) FROM DV.Hub_Item",
			fmt.Sprintf("%d|%[1]d|%[1]d", history))
		for _, kind := range slices.Sorted(maps.Keys(samples)) {
			fmt.Printf("%-14s over %6d rows of history, on %s: %s\n", kind, history, m.engine, median(samples[kind]))
			if seconds[kind] = append(seconds[kind], median(samples[kind]).seconds); len(seconds[kind]) == 2 {
				fmt.Printf("  %.2fx the time at ten times the history\n", seconds[kind][1]/seconds[kind][0])
			}
		}
	}
}
