package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const (
	unfinishedDeliveries = "SELECT TableName, State FROM etl.Delivery WHERE State <> 'processed'"
	openRows             = `SELECT No FROM T1.Purchase_Rejected WHERE _State = 'open';
		SELECT Sku FROM T1.Product_Rejected WHERE _State = 'open';`
	flaggedRows = "SELECT 'sale', No FROM L2.Sale_Pending UNION ALL SELECT 'mailing', No FROM L2.Mailing_Pending"
	loadedSales = "SELECT s.No, c.Name, s.Amount FROM dbo.Sale AS s JOIN dbo.Contact AS c ON c.Id = s.ContactId"
)

// leaveUnfinishedWork makes the first release leave behind every kind of work that a later run has to finish.
func leaveUnfinishedWork(s *site) {
	s.etlgen("generate")
	s.etlgen("deploy")
	s.write("inbox/customers_1.csv", "No,Name", "1,Ada", "2,Bo", "3,Cy")
	s.write("inbox/customers_2.csv", "No,Name", "1,Ada", "2,Bob")
	// Purchase 12 waits for its buyer, 13 is rejected, and dbo.Sale refuses 14.
	s.write("inbox/purchases_1.csv", "No,Buyer,Amount", "10,1,1.50", "11,2,2", "12,7,3", "13,1,x", "14,1,5000")
	s.write("inbox/products_1.csv", "Sku,Price", "A,1", "B,2", "C,3", "D,4", "E,5", "F,6", "G,7", "H,8", "I,9", "J,10")
	s.write("inbox/stock_1.json", `{"items": [{"sku": "A", "count": 5}, {"sku": "B", "count": 6}]}`)
	s.etlgen("run", "--inbox", "inbox")
	s.Must(s.t, `DECLARE @Key binary(32), @Job bigint;
		SELECT @Key = _KeyHash, @Job = _JobInstanceId FROM L2.Mailing_Pending WHERE No = 1;
		EXEC etl.MarkLoaded N'Mailing', @Key, @Job;`)

	// Only the sources run, so the watermarks of the vault and the targets' @Since stay behind. Most products would be deleted.
	s.write("inbox/customers_3.csv", "No,Name", "1,Ada", "2,Bob", "4,Di")
	s.write("inbox/purchases_2.csv", "No,Buyer,Amount", "15,4,4")
	s.write("inbox/products_2.csv", "Sku,Price", "A,2", "B,x")
	s.exits(exitFailed, "run", "--inbox", "inbox", "source.Customer", "source.Purchase", "source.Product")

	s.write("inbox/purchases_3.csv", "No,Buyer,Amount", "11,2,2.25", "16,8,6")
	s.write("inbox/stock_2.json", `{"items": [{"sku": "A", "count": 4}, {"sku": "B", "count": 6}]}`)
	s.etlgen("ingest", "Purchase", "inbox/purchases_3.csv")
	s.etlgen("ingest", "Stock", "inbox/stock_2.json")
	s.expect(unfinishedDeliveries, "source.Product|refused", "source.Purchase|pending", "source.Stock|pending")
	s.expect("SELECT No FROM T1.Purchase_Rejected WHERE _IsWaiting = 1", "12")
	s.expect(flaggedRows, "sale|14", "mailing|2")
	s.expect("SELECT TableName FROM etl.TableState WHERE Since > 0 AND TableName <> N'target.Contact'", "target.Sale", "target.Mailing")
}

func TestUpgradeWithUnfinishedWork(t *testing.T) {
	s := newSite(t, os.DirFS("../../testdata/upgrade"), testdb.FirstRelease.Program(t))
	leaveUnfinishedWork(s)
	products := s.snapshot(storedData + " AND t.name = N'Product'")

	// Until the upgrade, every command of this version says what to do.
	s.release = ""
	for _, command := range []string{
		"ingest Customer inbox/customers_1.csv", "preview Purchase", "discard Purchase", "run", "run --inbox inbox", "retry Purchase",
		"undo Customer", "status", "status --check", "errors", "report",
	} {
		require.Contains(t, s.exits(exitFailed, strings.Fields(command)...), "run `etlgen migrate upgrade` and `etlgen deploy`", command)
	}
	s.upgrade()

	// The pending deliveries run and the refused one stays refused. The inbox offers none of its files again.
	// The vault reads on from its watermarks. The targets' definitions are new, so @Since starts at 0 once: they read
	// every row, and write and flag only those that have changed.
	summary := s.exits(exitFailed, "run", "--inbox", "inbox")
	requireJobs(t, summary,
		"source.Purchase succeeded 2 1 0 1 0", "source.Stock succeeded 2 0 0 1 0", "source.Product refused",
		"satellite.Names succeeded 1 0 1", "satellite.Amounts succeeded 2 0",
		"target.Contact succeeded 3 0 1 0 0 1", "target.Sale succeeded 4 0 1 1 0 2", "target.Mailing succeeded 3 0 1 0")
	require.NotContains(t, summary, "source.Customer")
	products.requireUnchanged()
	s.expect(unfinishedDeliveries, "source.Product|refused")
	require.Subset(t, s.violations(), []string{"source.Purchase|12|references|Buyer|7|waits", "source.Purchase|16|references|Buyer|8|waits"})
	s.expect(flaggedRows, "sale|14", "mailing|2", "mailing|4")
	s.expect(loadedSales, "10|Ada|1.50", "11|Bob|2.25", "15|Di|4.00")

	// The buyers come, the table takes the flagged sale, and the refused delivery is accepted.
	s.Must(t, "ALTER TABLE dbo.Sale DROP CONSTRAINT small_sales")
	s.write("inbox/customers_4.csv", "No,Name", "1,Ada", "2,Bob", "3,Cy", "4,Di", "7,Eve", "8,Flo")
	requireJobs(t, s.etlgen("run", "--inbox", "inbox", "--accept"), "target.Sale succeeded 2 0 2 0 0 3", "target.Mailing succeeded 3 0 3 0")
	s.expect(unfinishedDeliveries)
	s.expect("SELECT Sku, Price FROM T2.Product_Current", "A|2", "B|2")
	s.expect("SELECT COUNT(*), SUM(CAST(IsDeleted AS int)) FROM dbo.Contact", "6|0")
	s.expect(loadedSales, "10|Ada|1.50", "11|Bob|2.25", "12|Eve|3.00", "14|Ada|5000.00", "15|Di|4.00", "16|Flo|6.00")
	s.expect(flaggedRows, "mailing|2", "mailing|3", "mailing|4", "mailing|7", "mailing|8")
	s.expect("SELECT Amount FROM DV.Sat_Amounts", "1.50", "2.00", "2.25", "3.00", "4.00", "5000.00", "6.00")
	s.expect(openRows, "13", "B")

	// The same deliveries change nothing. The first file of purchases had an older amount for 11, so that row is left out.
	data := s.snapshot(storedData)
	s.write("inbox/purchases_4.csv", "No,Buyer,Amount", "10,1,1.50", "12,7,3", "13,1,x", "14,1,5000", "15,4,4", "11,2,2.25", "16,8,6")
	for from, to := range map[string]string{
		"customers_4.csv": "customers_5.csv", "products_2.csv": "products_3.csv", "stock_2.json": "stock_3.json",
	} {
		require.NoError(t, os.Rename(filepath.Join(s.dir, "inbox", from), filepath.Join(s.dir, "inbox", to)))
	}
	requireJobs(t, s.etlgen("run", "--inbox", "inbox"),
		"source.Customer succeeded 6 0 0 0 0", "source.Purchase succeeded 7 1 0 0 0",
		"source.Product succeeded 2 1 0 0 0", "source.Stock succeeded 2 0 0 0 0")
	data.requireUnchanged()
	s.expect(openRows, "13", "B")
}
