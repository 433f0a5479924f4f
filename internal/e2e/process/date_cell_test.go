package process

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

func TestADateCellNeverSwapsDayAndMonth(t *testing.T) {
	t.Parallel()
	p := etltest.Deploy(t, `
[source.Day]
delivery = "full"
key = ["Id"]
format = "xlsx"
columns = [
  { name = "Id", type = "int" },
  { name = "A", type = "date", date_format = "yyyy-dd-MM" },
  { name = "B", type = "datetime2(0)", date_format = "yyyy-dd-MM" },
  { name = "C", type = "datetime2(0)", date_format = "yyyy-dd-MMTHH:mm:ss" },
]`)
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "days.xlsx")
	day := time.Date(2024, time.February, 1, 0, 0, 0, 0, time.UTC)
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]string{"Id", "A", "B", "C"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{1, day, day.Add(time.Hour), day.Add(time.Hour)}))
	require.NoError(t, book.SaveAs(path))
	p.Ingest("Day", path, delivery.Options{})
	p.Run(run.Options{})
	p.Expect("SELECT A, B, C FROM T2.Day", "2024-02-01|2024-02-01 01:00:00|2024-02-01 01:00:00")
}
