package process

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

func fillSheet(t *testing.T, book *excelize.File, sheet string, rows ...[]any) {
	t.Helper()
	_, err := book.NewSheet(sheet)
	require.NoError(t, err)
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
	}
}

func TestABudgetGainsAMonth(t *testing.T) {
	t.Parallel()
	p := etltest.Deploy(t, `
[source.Budget]
delivery = "full"
key = ["Unit", "Month"]
format = "xlsx"
unpivot = { name = "Month", value = "Amount" }
columns = [
  { name = "Region", type = "nvarchar(10)" },
  { name = "Unit", type = "nvarchar(5)" },
  { name = "Month", type = "date" },
  { name = "Amount", type = "decimal(9,2)" },
]`)
	for _, months := range []int{12, 13} {
		header, first, second := []any{"Region", "Unit"}, []any{"East", 42}, []any{nil, 43}
		for m := 1; m <= months; m++ {
			header, first, second = append(header, time.Date(2025, time.Month(m), 1, 0, 0, 0, 0, time.UTC)), append(first, m), append(second, 0.5)
		}
		book, path, padded := excelize.NewFile(), filepath.Join(t.TempDir(), "budget.xlsx"), "0000"
		fillSheet(t, book, "Plan", []any{"Budget 2025"}, header, first, second)
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &padded})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("Plan", "B3", "B4", style))
		require.NoError(t, book.MergeCell("Plan", "A3", "A4"))
		require.NoError(t, book.SaveAs(path))
		p.Ingest("Budget", path, delivery.Options{})
		p.Run(run.Options{})
		p.Expect("SELECT COUNT(*) FROM T2.Budget", fmt.Sprint(2*months))
	}
	p.Expect("SELECT Region, Unit, MAX([Month]), SUM(Amount) FROM T2.Budget_Current GROUP BY Region, Unit ORDER BY Unit",
		"East|0042|2026-01-01|91.00", "East|0043|2026-01-01|6.50")
}

func TestZippedSheetsWithTallHeaders(t *testing.T) {
	t.Parallel()
	p := etltest.Deploy(t, `
[source.Cost]
delivery = "full"
key = ["Year", "Unit"]
format = "xlsx"
sheet = "20*"
header = [1, 2]
columns = [
  { name = "Year", type = "int", from = "#sheet" },
  { name = "Unit", type = "nvarchar(5)" },
  { name = "Planned", type = "int", from = ["Plan", "Sum"] },
  { name = "Spent", type = "int", from = ["Spent", "Sum"] },
]`)
	book, lower := excelize.NewFile(), []any{nil, "Hours", "Sum", "Hours", "Sum"}
	fillSheet(t, book, "2024", []any{"Unit", "Plan", nil, "Spent"}, lower, []any{"A", 1, 10, 2, 20})
	fillSheet(t, book, "2025", []any{"Unit", "Spent", nil, "Plan"}, lower, []any{"A", 4, 40, 3, 30}, []any{"B", 1, "much", 1, 1})
	path := filepath.Join(t.TempDir(), "costs.zip")
	file, err := os.Create(path)
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	member, err := archive.Create("costs.xlsx")
	require.NoError(t, err)
	require.NoError(t, book.Write(member))
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())

	p.Ingest("Cost", path, delivery.Options{})
	p.Run(run.Options{})
	p.Expect("SELECT [Year], Planned, Spent FROM T2.Cost ORDER BY [Year]", "2024|10|20", "2025|30|40")
	p.Expect("SELECT _File, _RowNumber FROM E1.Cost WHERE Unit = N'B'", "costs.zip/costs.xlsx/2025|4")
	p.Expect("SELECT RowNumber, Value FROM etl.Error", "4|much")
}
