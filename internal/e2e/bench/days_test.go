package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const (
	shop = `
[source.Customer]
delivery = "delta"
key = "Id"
files = "customers_{yyyyMMdd}.csv"
columns = [{ name = "Id", type = "int" }, { name = "Name", type = "nvarchar(50)" }]

[source.Sale]
delivery = "delta"
key = "Id"
files = "sales_{yyyyMMdd}.csv"
columns = [
  { name = "Id", type = "int" }, { name = "Customer", type = "int", references = "Customer" }, { name = "Amount", type = "int" },
  { name = "Note", type = "nvarchar(50)", track_changes = false },
]

[hub.Sale]
key = "Id"
sources = [{ source = "Sale" }]

[satellite.Amount]
parent = "hub.Sale"
source = "Sale"
columns = ["Amount"]

[target.Fact]
delivery = "delta"
key = "Id"
select = "SELECT Id, Amount FROM T2.Sale_Current WHERE _JobInstanceId > @Since"
columns = [{ name = "Id", type = "int" }, { name = "Amount", type = "int" }]
load = { table = "dbo.Fact" }
`
	salesPerDay = 200
)

// shopInbox is a deployed shop with its inbox.
type shopInbox struct {
	*etltest.Process
	b   *testing.B
	dir string
}

func newShopInbox(b *testing.B) shopInbox {
	scratch := testdb.New(b)
	scratch.Must(b, "CREATE TABLE dbo.Fact (Id int PRIMARY KEY, Amount int)")
	return shopInbox{etltest.DeployTo(b, scratch, shop), b, b.TempDir()}
}

// put writes a file with a line for each number from first up to end. It is old enough for the inbox to take it at once.
func (s shopInbox) put(name string, day int, header string, first, end int, line func(int) string) {
	lines := []string{header}
	for i := first; i < end; i++ {
		lines = append(lines, line(i))
	}
	date := time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC)
	path := filepath.Join(s.dir, name+date.Format("_20060102.csv"))
	check(s.b, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	check(s.b, os.Chtimes(path, date, date))
}

func (s shopInbox) putCustomers(day int) {
	s.put("customers", day, "Id,Name", 0, 20, func(i int) string { return fmt.Sprintf("%d,name %d", i, (day+i)/10) })
}

func (s shopInbox) putSales(day, first, end int) {
	s.put("sales", day, "Id,Customer,Amount,Note", first, end, func(i int) string { return fmt.Sprintf("%d,%d,%d,day %[3]d", i, i%20, day) })
}

func (s shopInbox) load() {
	for _, job := range s.RunInbox(s.dir, run.Options{}) {
		if !job.Succeeded() {
			s.b.Fatalf("%s %s: %s", job.Table, job.Status, job.Message)
		}
	}
}

// BenchmarkBackfill loads 30 and 300 days in one command each. Ten times the days may take twelve times as long.
func BenchmarkBackfill(b *testing.B) {
	var seconds []float64
	fmt.Println()
	for _, days := range []int{30, 300} {
		s := newShopInbox(b)
		m := newMeter(b, s.DB)
		// Day 0 is not timed: it includes the server's first reading of the procedures, which would flatter the ratio.
		for day := 0; day <= days; day++ {
			s.putCustomers(day)
			if s.putSales(day, day*salesPerDay, (day+1)*salesPerDay); day == 0 {
				s.load()
			}
		}
		cost := m.measureWork(days*salesPerDay, s.load)
		s.Expect("SELECT COUNT(*) FROM dbo.Fact", fmt.Sprint((days+1)*salesPerDay))
		fmt.Printf("backfill of %3d days on %s: %s\n", days, m.engine, cost)
		seconds = append(seconds, cost.seconds)
	}
	expectRatio(b, "ten times the days", seconds, 12)
}

// BenchmarkUndo takes back a file that has changed 100 sales and added 100, and runs, over histories of two sizes.
// An undo costs what its delivery changed, so ten times the history may take at most twice as long.
func BenchmarkUndo(b *testing.B) {
	var seconds []float64
	fmt.Println()
	for _, history := range []int{20_000, 200_000} {
		s := newShopInbox(b)
		m := newMeter(b, s.DB)
		s.putCustomers(0)
		s.putSales(0, 0, history)
		s.load()
		m.nightPasses()
		var undos, runs []sample
		for day := 1; day <= repeats; day++ {
			s.putSales(day, history-salesPerDay/2, history+salesPerDay/2)
			s.load()
			undos = append(undos, m.measure(salesPerDay, "EXEC etl.UndoDelivery N'source.Sale'"))
			runs = append(runs, m.measure(salesPerDay, "EXEC etl.RunAll"))
		}
		fmt.Printf("over %6d rows of history, on %s:\n  undo         %s\n  the next run %s\n", history, m.engine, median(undos), median(runs))
		seconds = append(seconds, median(undos).seconds+median(runs).seconds)
		s.Expect("SELECT COUNT(*), SUM(Amount) FROM dbo.Fact", fmt.Sprint(history, "|0"))
		s.Expect("SELECT COUNT(*) FROM T2.Sale WHERE Note <> N'day 0'", "0")
	}
	expectRatio(b, "ten times the history", seconds, 2)
}

func expectRatio(b *testing.B, what string, seconds []float64, limit float64) {
	ratio := seconds[1] / seconds[0]
	fmt.Printf("  %.2fx the time at %s\n", ratio, what)
	if ratio > limit {
		b.Errorf("that is more than %gx", limit)
	}
}
