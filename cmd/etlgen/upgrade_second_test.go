package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// TestUpgradeOfTheSecondFixture takes one database through all that a user does after an upgrade, in the words of the manual.
func TestUpgradeOfTheSecondFixture(t *testing.T) {
	s := newSite(t, os.DirFS(secondFixture), "")
	deliveries := leaveHistory(s)
	exportedID := s.Lines(t, "SELECT _RejectedId FROM T1.Customer_Rejected WHERE _State = 'open'")[0]
	s.upgrade()

	showsTheSameWork(s)
	finishesWhatWasPending(s)
	remembersTheDates(s)
	correctsAndRetriesOldRows(s, exportedID)
	takesTheSameFilesWithoutAChange(s)
	undoesOldDeliveries(s, deliveries)
}

// openViolations are those that the release has left.
var openViolations = []string{
	"source.Customer|2|conversion|Limit|lots",
	"source.Sale|12|references|Buyer|7|waits", "source.Sale|13|conversion|Amount|y", "source.Sale|17|Blocked||",
	"source.Stock|HH | 2|conversion|Count|many", "source.Stock|KI | two|conversion|Article|two",
	"source.Payment||conversion|Amount|x", "source.Visit||conversion|Seconds|long", "source.Member|3|conversion|Points|few",
	"source.Invoice|2|min|Amount|-20", "source.Product|B|conversion|Price|x",
	"target.FactSale|15|conversion|Amount|20000.00", "target.FactSale|14|target||", "target.Mailing|5|resolve|RegionId|Graz|waits",
}

const (
	alerts = `SELECT TableName, Reason FROM etl.Attention WHERE Reason <> 'rejected'`
	facts  = `SELECT f.No, d.Name, d.City, f.Amount FROM dbo.FactSale AS f JOIN dbo.DimCustomer AS d ON d.CustomerKey = f.CustomerKey`
	sales  = `SELECT h.No, s.Amount FROM DV.Sat_Sale_Current AS s
		JOIN DV.Link_Bought AS l ON l._KeyHash = s._KeyHash JOIN DV.Hub_Sale AS h ON h._KeyHash = l.Sale_KeyHash`
)

func showsTheSameWork(s *site) {
	require.ElementsMatch(s.t, openViolations, s.violations())
	s.expectStatus("source.Customer open=1", "source.Sale open=3 waiting=1", "source.Stock held=1 open=2", "source.Product refused",
		"source.Payment open=1", "source.Visit pending open=1", "source.Member open=1", "source.Invoice open=1",
		"target.FactSale open=1 flagged=1", "target.Mailing open=1 waiting=1 flagged=3")
	s.expect(alerts, "source.Stock|held", "source.Product|refused", "target.FactSale|unloaded")
}

// The inbox holds every file that the release has seen, and must take none of them again.
func finishesWhatWasPending(s *site) {
	finished := s.snapshot(storedData + " AND (s.name = N'T2' AND t.name <> N'Visit' OR t.name LIKE N'%Customer%' OR t.name = N'Mailing')")
	summary := s.exits(exitFailed, "run", "--inbox", "inbox")
	requireJobs(s.t, summary, "source.Visit succeeded 1 0 1", "source.Product refused")
	require.Equal(s.t, 2, strings.Count(summary, ".csv"), summary)
	finished.requireUnchanged()
	require.ElementsMatch(s.t, openViolations, s.violations())
	s.expect(facts, "10|Ada|Ulm|1.75", "11|Cy|Kiel|2.00", "16|Di|Köln|6.00", "18|Eve|Graz|8.00")
	s.expect(sales, "10|1.75", "11|2.00", "14|5000.00", "15|20000.00", "16|6.00", "18|8.00")

	requireJobs(s.t, s.etlgen("run", "Product", "--accept"), "source.Product succeeded 2 1 0 1 1")
	s.expect("SELECT Sku, Price FROM T2.Product_Current", "A|2", "B|2")
	s.expect("SELECT Sku FROM T1.Product_Rejected WHERE _State = 'open'", "B")
}

// The release last saw the customers and the branch HH on the 3rd, the branch KI on the 4th, and member 1 on 2 February.
func remembersTheDates(s *site) {
	s.write("Customer_2024-03-02.csv", s.lines("day2/Customer_2024-03-02.csv")...)
	s.write("Stock_2024-03-03_KI.csv", "Branch,Article,Count", "KI,1,9", "KI,2,9")
	s.write("Stock_2024-03-03_HH.csv", "Branch,Article,Count", "HH,1,9")
	s.write("Member_2024-03-05.csv", "Id,Op,ChangedAt,Points", "1,U,2024-02-01 12:00,9")
	require.Contains(s.t, s.exits(exitFailed, "preview", "Customer", "Customer_2024-03-02.csv"), "would refuse")
	require.Contains(s.t, s.exits(exitFailed, "preview", "Stock", "Stock_2024-03-03_KI.csv"), "would refuse")
	require.Contains(s.t, s.etlgen("preview", "Stock", "Stock_2024-03-03_HH.csv"), "0 new, 1 changed, 1 deleted", "only its own scope")
	require.Contains(s.t, s.etlgen("preview", "Member", "Member_2024-03-05.csv"), "rejected by stale")
}

// correct exports the open rows of a source, replaces the wrong values, and sends back the rows that had one.
func (s *site) correct(source string, replacements map[string]string) {
	s.t.Helper()
	path := filepath.Join(s.dir, source+".xlsx")
	s.etlgen("errors", "source."+source, "--export", path)
	book, err := excelize.OpenFile(path)
	require.NoError(s.t, err)
	rows, err := book.GetRows(source)
	require.NoError(s.t, err)
	for row := len(rows); row > 1; row-- {
		at := slices.IndexFunc(rows[row-1], func(value string) bool { return replacements[value] != "" })
		if at < 0 {
			require.NoError(s.t, book.RemoveRow(source, row))
			continue
		}
		cell, _ := excelize.CoordinatesToCellName(at+1, row)
		require.NoError(s.t, book.SetCellStr(source, cell, replacements[rows[row-1][at]]))
	}
	require.NoError(s.t, book.Save())
	require.NoError(s.t, book.Close())
	s.etlgen("ingest", source, path, "--delta")
}

// exportedID stands for a workbook that was exported before the upgrade.
func correctsAndRetriesOldRows(s *site, exportedID string) {
	s.write("old_export.csv", "_RejectedId,_Reasons,No,Name,City,Limit", exportedID+",,2,Bo,Köln,250", ",,7,Flo,Ulm,700")
	s.etlgen("ingest", "Customer", "old_export.csv", "--delta")
	s.correct("Sale", map[string]string{"y": "4"})
	s.correct("Stock", map[string]string{"many": "22", "two": "2"})
	s.correct("Product", map[string]string{"x": "3"})
	s.correct("Payment", map[string]string{"x": "5"})
	s.correct("Visit", map[string]string{"long": "60"})
	s.correct("Member", map[string]string{"few": "30"})
	s.Must(s.t, `ALTER TABLE dbo.FactSale DROP CONSTRAINT small_sales; INSERT INTO dbo.Region VALUES (4, N'Graz'); DELETE FROM dbo.Blocked;
		UPDATE dbo.Invoice SET Amount = 20, ChangedAt = '2024-03-02T09:55:00' WHERE No = 2; -- behind the watermark, within the overlap`)
	s.etlgen("run")
	s.etlgen("retry", "Sale")
	s.write("smaller.csv", "No,Buyer,SoldOn,Amount", "15,2,2024-03-02,200")
	s.etlgen("ingest", "Sale", "smaller.csv", "--as-of", "2024-03-05")
	s.etlgen("run")

	require.Empty(s.t, s.violations())
	s.expectStatus("source.Stock held=1", "target.Mailing flagged=5")
	s.expect("SELECT No, Amount, _State FROM T1.Sale_Rejected WHERE No IN (N'13', N'19')",
		"13|x|repeated", "13|y|corrected", "19|9|dismissed")
	s.expect("SELECT No, Limit, _State FROM T1.Customer_Rejected", "4|none|replaced", "2|lots|corrected")
	s.expect("SELECT No, Limit FROM T2.Customer_Current", "1|100.00", "2|250.00", "4|400.00", "5|500.00", "7|700.00")
	s.expect("SELECT Branch, Article, Count FROM T2.Stock_Current", "HH|1|12", "HH|2|22", "KI|1|11", "KI|2|21")
	s.expect("SELECT Sku, Price FROM T2.Product_Current", "A|2", "B|3")
	s.expect("SELECT Purpose, Amount FROM T2.Payment_Current", "rent|100", "tea|1", "tea|1", "tea|1", "cake|5")
	s.expect("SELECT Page, Seconds FROM T2.Visit_Current", "home|1", "home|1", "home|1", "cart|3", "exit|5", "shop|60")
	s.expect("SELECT Id, Points FROM T2.Member_Current", "1|11", "3|30", "4|40")
	s.expect("SELECT No, Amount FROM T2.Invoice", "1|10", "1|11", "2|20")
	s.expect("SELECT No, RegionId FROM L2.Mailing_Pending", "2|2", "3|3", "4|2", "5|4", "7|1")
	s.expect(facts, "10|Ada|Ulm|1.75", "11|Cy|Kiel|2.00", "12|Flo|Ulm|3.00", "13|Ada|Ulm|4.00", "14|Ada|Kiel|5000.00", "15|Bo|Köln|200.00",
		"16|Di|Köln|6.00", "17|Bo|Köln|7.00", "18|Eve|Graz|8.00")
	s.expect(sales, "10|1.75", "11|2.00", "12|3.00", "13|4.00", "14|5000.00", "15|200.00", "16|6.00", "17|7.00", "18|8.00")
}

// Today's procedures must find the stored rows by their keys, scopes, numbers and hashes.
func takesTheSameFilesWithoutAChange(s *site) {
	data := s.snapshot(storedData)
	for name, old := range map[string]string{
		"Sale_2024-03-10.csv": "day3/Sale_2024-03-03.csv", "Stock_2024-03-10_HH.csv": "day3/Stock_2024-03-03_HH.csv",
		"Stock_2024-03-10_KI.csv": "day2/Stock_2024-03-02_KI.csv", "Payment_2024-03-10.csv": "day2/Payment_2024-03-02.csv",
		"Member_2024-03-10.csv": "day1/Member_2024-03-01.csv",
	} {
		s.write("inbox/"+name, s.lines(old)...)
	}
	// The first file is as it was. The second spells each limit in another way, so that skip_unchanged passes over no row.
	s.write("inbox/Customer_2024-03-10.csv", append(s.lines("day3/Customer_2024-03-03.csv"), "7,Flo,Ulm,700")...)
	s.write("inbox/Customer_2024-03-11.csv", "No,Name,City,Limit",
		"1,Ada,Kiel,100.0", "2,Bo,Köln,250.0", "4,Di,Köln,400.0", "5,Eve,Graz,500.0", "7,Flo,Ulm,700.0")
	require.Contains(s.t, s.etlgen("ingest", "Visit", "day2/Visit_2024-03-02.csv"), "skipped")
	requireJobs(s.t, s.etlgen("run", "--inbox", "inbox", "--reload"),
		"source.Customer succeeded 5 1 0 0 0", "source.Customer succeeded 5 0 0 0 0", "source.Sale succeeded 3 0 0 0 0",
		"source.Stock succeeded 2 1 0 0 0", "source.Stock succeeded 2 0 0 0 0", "source.Payment succeeded 4 1 0 0 0",
		"source.Member succeeded 3 0 0 0 0", "source.Invoice succeeded 2 0 0 0 0")
	data.requireUnchanged()
	s.expect(alerts)
}

// Each undo must give the history, the satellite and the open rows that the release had before that delivery.
func undoesOldDeliveries(s *site, deliveries []oldDelivery) {
	for _, d := range slices.Backward(deliveries) {
		if strings.Contains(d.file, "2024-03-01") {
			continue
		}
		// The deliveries since the upgrade come first. Once none is left, the command fails.
		for !strings.Contains(s.etlgen("undo", d.source), d.file) {
		}
		require.Equal(s.t, d.before.rows, d.before.now().rows, "after undoing %s", d.file)
	}
	s.Must(s.t, "DELETE FROM dbo.FactSale WHERE No > 11") // the target keeps deleted sales, and they would hold on to their customers
	s.etlgen("run")
	s.expect("SELECT No, City, ValidTill FROM dbo.DimCustomer", "-1|NULL|NULL", "1|Ulm|NULL", "2|Köln|NULL", "3|Kiel|NULL")
	s.expect(facts, "10|Ada|Ulm|1.50", "11|Cy|Kiel|2.00")
	s.expect("SELECT No FROM DV.Hub_Sale WHERE No > 0", "10", "11")
	s.expect("SELECT No FROM L2.FactSale_Current", "10", "11")
	s.expect(sales, "10|1.50", "11|2.00")
}
