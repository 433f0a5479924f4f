package laws

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const northwindDays = 30

// TestNorthwind loads thirty days in thirty runs, in one command, and shuffled with replays.
func TestNorthwind(t *testing.T) {
	days := cutNorthwind(t)
	t.Parallel()
	s := newSite(t, t, northwind(t))
	for _, files := range days {
		s.put(files...)
		s.must(s.run(command{inbox: true}))
	}
	want := s.state()
	// Every order has had its customer, some of whom have left, returned or moved. No time depends on the clock.
	require.Len(t, want.of("dw.FactSale|"), 2155)
	require.Empty(t, want.of("open|"))
	require.Equal(t, []string{"0"}, s.Lines(t, "SELECT COUNT(*) FROM dw.FactSale WHERE CustomerKey = -1"))
	require.Greater(t, len(want.of("dw.DimCustomer|")), 300)
	t.Run("dated by the files", func(t *testing.T) {
		byClock := slices.DeleteFunc(slices.Clone(want), func(row string) bool { return !strings.Contains(row, "|now") })
		expectEqual(t, "With times of the clock", nil, byClock)
	})

	t.Run("one command", func(t *testing.T) {
		s.start(t)
		s.put(slices.Concat(days...)...)
		s.must(s.run(command{inbox: true}))
		expectEqual(t, "After the backfill", want, s.state())
	})
	t.Run("shuffled", func(t *testing.T) {
		s.start(t)
		newDice(1, 1).Shuffle(len(days), func(i, j int) { days[i], days[j] = days[j], days[i] })
		for batch := range slices.Chunk(days, 10) {
			s.put(slices.Concat(batch...)...)
			s.must(s.run(command{inbox: true, replay: true}))
		}
		expectEqual(t, "After the replays", want, s.state())
	})
}

// cutNorthwind spreads the orders over the days. A day's customers are those who order on it or the day before, and a few regulars.
// Each moves once, and an order is delivered again on the next day, when it is shipped.
func cutNorthwind(t *testing.T) (days [][]file) {
	read := func(name string) [][]string {
		text, err := os.ReadFile(testdb.Shared(t, "northwind/"+name+".csv"))
		require.NoError(t, err)
		reader := csv.NewReader(strings.NewReader(string(text)))
		reader.FieldsPerRecord = -1
		records, err := reader.ReadAll()
		require.NoError(t, err)
		return records[1:]
	}
	customers, orders, details := read("customers"), read("orders"), read("order_details")
	for day := 1; day <= northwindDays; day++ {
		customerRows := [][]string{{"Id", "Name", "City"}}
		orderRows := [][]string{{"Id", "Customer", "OrderedOn", "Freight", "IsShipped"}}
		lineRows := [][]string{{"OrderId", "Product", "Price", "Quantity"}}
		isActive, isNew := map[string]bool{}, map[string]bool{}
		for i, order := range orders {
			if placed := 1 + i*northwindDays/len(orders); placed == day || placed == day-1 {
				orderRows = append(orderRows, []string{order[0], order[1], date(placed).Format("2006-01-02"), order[7], fmt.Sprint(day - placed)})
				isActive[order[1]], isNew[order[0]] = true, placed == day
			}
		}
		for _, detail := range details {
			if isNew[detail[0]] {
				lineRows = append(lineRows, detail[:4])
			}
		}
		for i, customer := range customers {
			if isActive[customer[0]] || i%4 == 0 {
				customerRows = append(customerRows, []string{customer[0], customer[1], when(day > i%northwindDays, "New ") + customer[5]})
			}
		}
		write := func(source string, rows [][]string) file {
			var text strings.Builder
			require.NoError(t, csv.NewWriter(&text).WriteAll(rows))
			return file{source + date(day).Format("_20060102.csv"), text.String()}
		}
		days = append(days, []file{write("customers", customerRows), write("orders", orderRows), write("lines", lineRows)})
	}
	return days
}

func northwind(t *testing.T) project {
	metadata, err := os.ReadFile("testdata/northwind.toml")
	require.NoError(t, err)
	const times = "_ValidFrom, _ValidTill, _IsDeleted"
	return project{
		metadata: string(metadata),
		tables: []string{
			"CREATE SCHEMA dw",
			`CREATE TABLE dw.DimCustomer (CustomerKey int IDENTITY PRIMARY KEY, Id nvarchar(5) NOT NULL, Name nvarchar(60), City nvarchar(40),
				ValidFrom datetime2(7) NOT NULL, ValidTill datetime2(7), IsDeleted bit NOT NULL);
			CREATE INDEX IX_Id ON dw.DimCustomer (Id, ValidFrom);
			CREATE TABLE dw.FactSale (OrderId int, Product int, OrderedOn date, Amount decimal(12,2),
				CustomerKey int NOT NULL REFERENCES dw.DimCustomer (CustomerKey), PRIMARY KEY (OrderId, Product));`,
		},
		views: []view{
			{"T2.Customer", "SELECT Id, Name, City, " + times + " FROM T2.Customer"},
			{"T2.Order", "SELECT Id, Customer, Freight, IsShipped, " + times + " FROM T2.[Order]"},
			{"T2.Line", "SELECT OrderId, Product, Price, Quantity, " + times + " FROM T2.Line"},
			{"DV.Hub_Customer", "SELECT Id, _LoadDate, _RecordSource FROM DV.Hub_Customer"},
			{"DV.Hub_Order", "SELECT Id, _LoadDate, _RecordSource FROM DV.Hub_Order"},
			{"DV.Link_Sale", "SELECT _KeyHash, _LoadDate FROM DV.Link_Sale"},
			{"DV.Sat_Address", "SELECT _KeyHash, City, _LoadDate, _IsDeleted FROM DV.Sat_Address"},
			{"DV.Sat_LastSale", "SELECT _KeyHash, _LoadDate, _IsDeleted FROM DV.Sat_LastSale"},
			{"DV.Pit_Customer", "SELECT _KeyHash, _ValidFrom, _ValidTill, Address_LoadDate FROM DV.Pit_Customer"},
			{"L2.DimCustomer", "SELECT Id, City, " + times + " FROM L2.DimCustomer"},
			{"L2.FactSale", "SELECT OrderId, Product, Amount, " + times + " FROM L2.FactSale"},
			{"dw.DimCustomer", "SELECT Id, Name, City, ValidFrom, ValidTill, IsDeleted FROM dw.DimCustomer"},
			{"dw.FactSale", `SELECT f.OrderId, f.Product, f.Amount, c.Id, c.City, c.ValidFrom
				FROM dw.FactSale AS f JOIN dw.DimCustomer AS c ON c.CustomerKey = f.CustomerKey`},
			{"open", "SELECT Id FROM T1.Order_Rejected WHERE _State = 'open'"},
			{"open", "SELECT OrderId, Product FROM T1.Line_Rejected WHERE _State = 'open'"},
		},
	}
}
