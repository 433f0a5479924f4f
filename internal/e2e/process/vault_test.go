package process

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

const orderVault = `
[source.Line]
delivery = "full"
key = ["Id"]
max_deleted_percent = 100
columns = [
  { name = "Id", type = "int" }, { name = "OrderNo", type = "int" }, { name = "Buyer", type = "int" }, { name = "Amount", type = "int" },
  { name = "Seen", type = "int", track_changes = false },
]
[hub.Line]
key = "Id"
sources = [{ source = "Line" }]
[hub.Order]
key = "OrderNo"
sources = [{ source = "Line" }]
[hub.Buyer]
key = "Buyer"
sources = [{ source = "Line" }]
[link.LineBuyer]
hubs = { Line = "Line", Buyer = "Buyer" }
sources = [{ source = "Line", keys = { Line = "Id", Buyer = "Buyer" } }]
[link.OrderBuyer]
hubs = { Order = "Order", Buyer = "Buyer" }
sources = [{ source = "Line", keys = { Order = "OrderNo", Buyer = "Buyer" } }]
[satellite.Amount]
parent = "hub.Line"
source = "Line"
columns = "Amount"
[satellite.Moving]
parent = "link.LineBuyer"
source = "Line"
columns = "Amount"
[satellite.Any]
parent = "link.OrderBuyer"
source = "Line"
[satellite.Newest]
parent = "link.OrderBuyer"
source = "Line"
driving_key = "Order"
[pit.OrderBuyer]
parent = "link.OrderBuyer"
`

// line is a row of the source. A buyer of 0 is NULL.
type line struct{ order, buyer, amount int }

// days are the deliveries of a source, from 1 January on.
type days []map[int]line

func randomDays(random *rand.Rand, count int) days {
	var all days
	live := map[int]line{}
	for range count {
		live = maps.Clone(live)
		for id := 1; id <= 12; id++ {
			switch random.IntN(6) {
			case 0:
				delete(live, id)
			case 1, 2:
				live[id] = line{1 + random.IntN(4), random.IntN(3), random.IntN(2)}
			}
		}
		all = append(all, live)
	}
	return all
}

// changes is the satellite that has the given values by key on each day: key, day, whether it is deleted, and value.
func (d days) changes(holds func(day int) map[string]int) []string {
	var rows []string
	var before map[string]int
	for day := range d {
		now := holds(day)
		for key, value := range now {
			if former, held := before[key]; !held || former != value {
				rows = append(rows, fmt.Sprintf("%s|%d|0|%d", key, day+1, value))
			}
		}
		for key, value := range before {
			if _, holds := now[key]; !holds {
				rows = append(rows, fmt.Sprintf("%s|%d|1|%d", key, day+1, value))
			}
		}
		before = now
	}
	return rows
}

func (d days) each(holding func(id int, l line) (string, int)) []string {
	return d.changes(func(day int) map[string]int {
		holds := map[string]int{}
		for id, l := range d[day] {
			key, value := holding(id, l)
			holds[key] = value
		}
		return holds
	})
}

// newest gives each order the buyer of its line that changed last. Versions ranks the versions, by id and day.
func (d days) newest(versions map[string]int) []string {
	since := map[int]int{}
	return d.changes(func(day int) map[string]int {
		deciding, holds := map[int]int{}, map[string]int{}
		for id, l := range d[day] {
			since[id] = max(since[id], versions[fmt.Sprintf("%d|%d", id, day+1)])
			if other, found := deciding[l.order]; !found || since[id] > since[other] {
				deciding[l.order] = id
			}
		}
		for order, id := range deciding {
			holds[fmt.Sprintf("%d|%d", order, d[day][id].buyer)] = 0
		}
		return holds
	})
}

func expectSet(t *testing.T, p *etltest.Process, query string, want []string) {
	t.Helper()
	got := p.Lines(t, query)
	slices.Sort(got)
	slices.Sort(want)
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%s\ngot  %v\nwant %v", query, got, want)
	}
}

func (d days) expectVault(t *testing.T, p *etltest.Process) {
	t.Helper()
	const ofLink = `SELECT h.%s, ISNULL(b.Buyer, 0), DAY(s._LoadDate), s._IsDeleted, %s FROM DV.Sat_%s AS s
		LEFT JOIN DV.Link_%[4]sBuyer AS l ON l._KeyHash = s._KeyHash
		LEFT JOIN DV.Hub_%[4]s AS h ON h._KeyHash = l.%[4]s_KeyHash
		LEFT JOIN DV.Hub_Buyer AS b ON b._KeyHash = l.Buyer_KeyHash
		WHERE s._RecordSource <> N'ghost'`
	expectSet(t, p, "SELECT h.Id, DAY(s._LoadDate), s._IsDeleted, s.Amount "+
		"FROM DV.Sat_Amount AS s LEFT JOIN DV.Hub_Line AS h ON h._KeyHash = s._KeyHash",
		d.each(func(id int, l line) (string, int) { return fmt.Sprint(id), l.amount }))
	expectSet(t, p, fmt.Sprintf(ofLink, "Id", "s.Amount", "Moving", "Line"),
		d.each(func(id int, l line) (string, int) { return fmt.Sprintf("%d|%d", id, l.buyer), l.amount }))
	expectSet(t, p, fmt.Sprintf(ofLink, "OrderNo", "0", "Any", "Order"),
		d.each(func(_ int, l line) (string, int) { return fmt.Sprintf("%d|%d", l.order, l.buyer), 0 }))
	versions := map[string]int{}
	for i, version := range p.Lines(t, "SELECT Id, DAY(_ValidFrom) FROM T2.Line ORDER BY _ValidFrom, _KeyHash") {
		versions[version] = i + 1
	}
	expectSet(t, p, fmt.Sprintf(ofLink, "OrderNo", "0", "Newest", "Order"), d.newest(versions))

	// On every day, the point-in-time table leads to the rows that held.
	const eachDay = "(SELECT DISTINCT _ValidFrom AS Moment FROM T2.Line) AS d"
	for _, name := range []string{"Any", "Newest"} {
		expectSet(t, p, fmt.Sprintf(`SELECT d.Moment, s._KeyHash, s._LoadDate FROM %s CROSS APPLY DV.Pit_OrderBuyer_AsOf(d.Moment) AS p
			LEFT JOIN DV.Sat_%s AS s ON s._KeyHash = p.%[2]s_KeyHash AND s._LoadDate = p.%[2]s_LoadDate WHERE ISNULL(s._IsDeleted, 0) = 0`,
			eachDay, name),
			p.Lines(t, fmt.Sprintf(`SELECT d.Moment, s._KeyHash, s._ValidFrom FROM %s
			JOIN DV.Sat_%s_Periods AS s ON s._ValidFrom <= d.Moment AND (s._ValidTill IS NULL OR s._ValidTill > d.Moment)`, eachDay, name)))
	}
}

// TestVaultFollowsRandomHistory loads each part of a vault on days of its own, while the source runs,
// and compares the result with what the deliveries say.
func TestVaultFollowsRandomHistory(t *testing.T) {
	p := etltest.Deploy(t, orderVault)
	random := rand.New(rand.NewPCG(5, 5))
	history := randomDays(random, 14)
	parts := p.Lines(t, "SELECT CONCAT(N'EXEC etl.LoadVault N''', Kind, N''', N''', Name, N'''') "+
		"FROM etl.Catalog WHERE Format IS NULL ORDER BY RunOrder")
	for day, live := range history {
		var rows []string
		for _, id := range slices.Sorted(maps.Keys(live)) {
			l := live[id]
			rows = append(rows, fmt.Sprintf("(N'%d', N'%d', NULLIF(N'%d', N'0'), N'%d', N'%d')", id, l.order, l.buyer, l.amount, random.IntN(2)))
		}
		loads := slices.DeleteFunc(slices.Clone(parts), func(string) bool { return random.IntN(2) == 0 })
		loaded := make(chan error, 1)
		go func() {
			_, err := p.ExecContext(t.Context(), "SET NOCOUNT ON; "+strings.Join(loads, "; "))
			loaded <- err
		}()
		p.Must(t, fmt.Sprintf(`EXEC etl.BeginDelivery N'Line'; INSERT INTO E1.Line (Id, OrderNo, Buyer, Amount, Seen) VALUES %s;
			EXEC etl.EndDelivery N'Line'; EXEC etl.RunTable N'source.Line', '202401%02d'`, strings.Join(rows, ", "), day+1))
		if err := <-loaded; err != nil {
			t.Fatal(err)
		}
	}
	p.Must(t, "EXEC etl.RunAll")
	history.expectVault(t, p)
	p.Expect("SELECT DISTINCT TableName, RuleName, Severity FROM etl.Error", "satellite.Newest|DrivingKey|warning")

	p.Must(t, "DELETE FROM etl.Watermark; EXEC etl.RunAll")
	history.expectVault(t, p)

	// Erased keys leave the vault as if they had never been delivered.
	for _, id := range []int{2, 3, 5, 7, 11} {
		p.Must(t, fmt.Sprintf("EXEC etl.ForgetKey N'source.Line', N'%d'", id))
		for _, live := range history {
			delete(live, id)
		}
	}
	p.Must(t, "EXEC etl.RunAll")
	history.expectVault(t, p)
	expectSet(t, p, "SELECT Id FROM DV.Hub_Line WHERE _RecordSource <> N'ghost'", p.Lines(t, "SELECT DISTINCT Id FROM T2.Line"))
}
