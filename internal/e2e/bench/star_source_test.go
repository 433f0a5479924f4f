package bench

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// sourcedStar has a type 2 dimension over two sources, and a fact. All come from `source`.
const sourcedStar = `
[source.Brand]
delivery = "delta"
key = ["Code"]
columns = [{ name = "Code", type = "varchar(12)" }, { name = "Name", type = "nvarchar(20)" }]

[source.Product]
delivery = "delta"
key = ["No"]
columns = [{ name = "No", type = "int" }, { name = "Price", type = "int" }, { name = "Brand", type = "varchar(12)", references = "Brand" }]

[source.Sale]
delivery = "delta"
key = ["Id"]
columns = [{ name = "Id", type = "int" }, { name = "Product", type = "int" }, { name = "Day", type = "date" }]

[target.DimProduct]
source = "Product"
columns = ["No", "Price", { name = "Brand", from = "Brand.Name" }]
load = { table = "dw.DimProduct", create = true, identity = "ProductKey", history = { from = "ValidFrom", till = "ValidTill" } }

[target.FactSale]
source = "Sale"
columns = ["Id", "Day", { name = "ProductKey", from = "Product", resolve = { target = "DimProduct", at = "Day", default = -1 } }]
load = { table = "dw.FactSale", create = true }
`

// sourcedDay delivers ranges of brands, of which each has ten products, of products and of sales.
const sourcedDay = `
DECLARE @Day int = %d, @Brands int = %d, @Products int = %d, @Sales int = %d;
DECLARE @Date datetime2(7) = DATEADD(day, @Day, '20240101');
SELECT 1 + a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n AS n INTO #number
FROM dbo.Digit AS a, dbo.Digit AS b, dbo.Digit AS c, dbo.Digit AS d, dbo.Digit AS e WHERE e.n <= @Sales / 10000;
EXEC etl.BeginDelivery N'Brand', @AsOf = @Date;
INSERT INTO E1.Brand (Code, Name) SELECT CONCAT('B', n + @Brands * @Day), CONCAT('Name ', @Day) FROM #number WHERE n <= @Brands;
EXEC etl.EndDelivery N'Brand';
EXEC etl.BeginDelivery N'Product', @AsOf = @Date;
INSERT INTO E1.Product (No, Price, Brand)
SELECT p.No, @Day, CONCAT('B', (p.No + 9) / 10)
FROM (SELECT n + SIGN(@Day) * 2500 + @Products * @Day AS No FROM #number WHERE n <= @Products) AS p;
EXEC etl.EndDelivery N'Product';
EXEC etl.BeginDelivery N'Sale', @AsOf = @Date;
INSERT INTO E1.Sale (Id, Product, Day) SELECT n + 1000000 * @Day, n, CONVERT(char(10), @Date, 23) FROM #number WHERE n <= @Sales;
EXEC etl.EndDelivery N'Sale';
DROP TABLE #number;`

// BenchmarkSourcedStar loads a day's 1,000 changes into stars of two sizes: 250 products change, 250 more through their brands,
// and 500 are sold. The stars take turns, so that a busy machine slows both alike.
func BenchmarkSourcedStar(b *testing.B) {
	const days = 7
	stars := []struct {
		size    int
		process *etltest.Process
		meter   *meter
		samples []sample
	}{{size: 5_000}, {size: 50_000}}
	for i := range stars {
		s, scratch := &stars[i], testdb.New(b)
		scratch.Must(b, "SELECT n INTO dbo.Digit FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS d (n)")
		s.process, s.meter = etltest.DeployTo(b, scratch, sourcedStar), newMeter(b, scratch)
		s.process.Must(b, fmt.Sprintf(sourcedDay, 0, s.size/10, s.size, s.size))
		fmt.Printf("\nthe first load of %6d: %s", s.size, s.meter.measure(s.size, "EXEC etl.RunAll"))
		s.meter.nightPasses()
	}
	for day := 1; day <= days; day++ {
		for i := range stars {
			s := &stars[i]
			s.process.Must(b, fmt.Sprintf(sourcedDay, day, 25, 250, 500))
			s.samples = append(s.samples, s.meter.measure(1000, "EXEC etl.RunAll"))
		}
	}
	fmt.Println()
	for _, s := range stars {
		s.process.Expect("SELECT COUNT(*) FROM dw.DimProduct WHERE ProductKey > 0", strconv.Itoa(s.size+500*days))
		s.process.Expect(`SELECT COUNT(*) FROM dw.FactSale AS f JOIN dw.DimProduct AS p ON p.ProductKey = f.ProductKey AND p.ProductKey > 0
			WHERE p.ValidFrom <= f.Day AND (p.ValidTill IS NULL OR f.Day < p.ValidTill)`, strconv.Itoa(s.size+500*days))
		fmt.Printf("1,000 changes into a star of %6d, on %s: %s\n", s.size, s.meter.engine, median(s.samples))
	}
	fmt.Printf("  %.2fx the time at ten times the size\n", median(stars[1].samples).seconds/median(stars[0].samples).seconds)
}
