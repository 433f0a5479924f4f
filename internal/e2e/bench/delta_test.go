package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// downstream is a vault and a target over the source Item. The target takes the rows of the source's latest job.
const downstream = `
[hub.Item]
key = ["Id"]
sources = [{ source = "Item", key = ["Id"] }]

[hub.Account]
key = ["Account"]
sources = [{ source = "Item", key = ["Account"] }]

[link.ItemAccount]
hubs = { Item = "Item", Account = "Account" }
sources = [{ source = "Item", keys = { Item = ["Id"], Account = ["Account"] } }]

[satellite.Item]
parent = "hub.Item"
source = "Item"
columns = ["Name", "City", "Amount", "Born"]

[lookup.Status]
values = { open = 1, paid = 2 }

[target.Product]
delivery = "delta"
key = ["Id"]
select = "SELECT * FROM T2.Item_Current WHERE _JobInstanceId > @Since"
columns = [
  { name = "Id", type = "int" },
  { name = "Name", type = "nvarchar(50)" },
  { name = "Amount", type = "decimal(12,2)" },
  { name = "Status", type = "tinyint", lookup = "Status" },
  { name = "CityId", type = "int", from = "City", resolve = { table = "dbo.City", match = "Name", take = "CityId" } },
]
load = { table = "dbo.Product", identity = "ProductId" }
`

const targetSystem = `
CREATE TABLE dbo.City (CityId int IDENTITY PRIMARY KEY, Name nvarchar(40) NOT NULL);
CREATE TABLE dbo.Product (ProductId int IDENTITY PRIMARY KEY, Id int NOT NULL UNIQUE, Name nvarchar(50), Amount decimal(12,2),
	Status tinyint, CityId int);
INSERT INTO dbo.City (Name)
SELECT RTRIM(a.value + N' ' + b.value) FROM STRING_SPLIT(N'` + vocabulary + `', N' ') AS a
	CROSS JOIN STRING_SPLIT(N'` + vocabulary + ` ', N' ') AS b;`

// BenchmarkDelta sends 1,000 rows through T2, the vault and a target's load, over a history of two sizes.
func BenchmarkDelta(b *testing.B) {
	var seconds []float64
	fmt.Println()
	for _, history := range []int{20_000, 200_000} {
		scratch := testdb.New(b)
		scratch.Must(b, targetSystem)
		p := etltest.DeployTo(b, scratch, mixed.source("Item", "delivery = 'delta'")+downstream)
		m, random := newMeter(b, p.DB), rand.New(rand.NewPCG(3, 4))
		p.Deliver("Item", mixed.rows(random, 1, history), delivery.Options{})
		m.measure(history, "EXEC etl.RunAll")
		m.nightPasses()
		var samples []sample
		for day := range 2*repeats + 1 {
			// Half of the rows change a key, and half bring a new one.
			p.Deliver("Item", append(mixed.rows(random, 1+day*500, 500), mixed.rows(random, 1+history+day*500, 500)...), delivery.Options{})
			samples = append(samples, m.measure(1000, "EXEC etl.RunAll"))
		}
		p.Expect("SELECT COUNT(*) - (SELECT COUNT(*) FROM T2.Item_Current) FROM dbo.Product", "0")
		fmt.Printf("A delta of 1,000 rows over %6d rows of history, on %s: %s\n", history, m.engine, median(samples))
		seconds = append(seconds, median(samples).seconds)
	}
	fmt.Printf("  %.2fx the time at ten times the history\n", seconds[1]/seconds[0])
}
