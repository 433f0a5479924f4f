package infer

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/generator/model"
)

func TestDialects(t *testing.T) {
	expectParts(t, "a.txt", "Id^!Name\n1^!Hi!\n2^!A^B\n", `separator = "^!"`, `name = "Name"`)
	expectParts(t, "a.txt", "A1~|~x\nA2~|~y\nA3~|~z\n", `separator = "~|~"`, "header = false")
	expectParts(t, "a.csv", "id,name\n1,\"5\\\" x\"\n2,y\n", `escape = '\'`, "in the 2 rows")
	expectParts(t, "a.csv", "id,name\n1,'x, y'\n2,'z'\n3,'z'\n", `quote = "'"`, "in the 3 rows")
	expectParts(t, "a.txt", "List 1\n-----\n|Id|Name|\n|1 |x   |\n|2 |y   |\nList 2\n|Id|Name|\n|3 |z   |\n",
		`skip_lines = ['^[-=+| ]*[-=]{4}[-=+| ]*$', '^List +\d+$']`, `{ name = "Id", type = "int" }`, "in the 3 rows")
	expectParts(t, "a.txt", "HDR;20240301\nD;7;x\nD;8;y\nD;9;z\nEND;003;24.5;x\n",
		`skip_lines = ['^HDR;']`, `footer = '^END;(?P<rows>\d+);[-\d.,]+;x$'`, `key = ["Column2"]`)
	expectParts(t, "a.txt", "No  Name      Qty\n1   Big bolt   10\n22  Nut         7\n",
		`format = "fixed"`, "header = 1", `{ name = "Name", type = "nvarchar(20)", from = "5-14" }`, `from = "15-17"`)
}

func TestHeaders(t *testing.T) {
	expectParts(t, "a.csv", "Unit,Plan,,Actual,\n,Q1,Sum,Q1,Sum\nK,1,2,3,4\nL,1,2,3,4\n", "header = [1, 2]", `from = ["Actual", "Sum"]`)
	expectParts(t, "a.csv", "Unit,Jan,Feb,März,Note\nK,1,2,3,x\nL,1,2,3,y\n",
		`unpivot = { name = "Period", value = "Value" }`, `key = ["Unit", "Period"]`, `name = "Note"`)
	expectParts(t, "a.csv", "From;01.01.2024;\nTo;31.01.2024;\nPrinted;02.02.2024;\nId;Name;Qty\n1;x;5\n2;y;6\n3;z;7\n4;z;8\n",
		`key = ["Id"]`, "in the 4 rows")
	expectParts(t, "a.csv", "x,01.01.2024,02.01.2024,03.01.2024\ny,04.01.2024,05.01.2024,06.01.2024\n", "header = false")
}

func TestWorkbookWithMonthsAsHeaders(t *testing.T) {
	book := excelize.NewFile()
	month := func(m time.Month) time.Time { return time.Date(2024, m, 1, 0, 0, 0, 0, time.UTC) }
	_, err := book.NewSheet("Sheet2")
	require.NoError(t, err)
	for _, sheet := range book.GetSheetList() {
		for i, row := range [][]any{{"Budget"}, {"As of", month(1)}, {"Unit", month(1), month(2), month(3)}, {"K", 1, 2, 3}, {"L", 1, 2.5, 3}} {
			require.NoError(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
	}
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	expectParts(t, "a.xlsx", packed.String(), `sheet = "*"`, `key = ["Sheet", "Unit", "Period"]`, `{ name = "Period", type = "date" }`)
}

func TestPackedFilesAndParquet(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, "{\"id\": 1}\n{\"id\": 2}\n")
	require.NoError(t, err)
	require.NoError(t, w.Close())
	expectParts(t, "a.jsonl.gz", packed.String(), `format = "json"`, `files = "a.jsonl.gz"`, "in the 2 rows")

	content, err := os.ReadFile("../../testdata/parquet/pyarrow.parquet")
	require.NoError(t, err)
	expectParts(t, "a.parquet", string(content), `format = "parquet"`, `"Price", type = "decimal(9,2)"`, `"Utc", type = "datetimeoffset(3)"`,
		`"Bytes", type = "varbinary(max)"`, "# Tags is left out")
}

func TestFilePatterns(t *testing.T) {
	for names, want := range map[string][2]string{
		"stock_20240301_north.csv stock_20240302_south.csv": {"stock_{yyyyMMdd}_*.csv", "stock"},
		"01_2023-06-02.csv 02_2023-06-03.csv":               {"*_{yyyy-MM-dd}.csv", ""},
		"Umsatz-30.11.2024.csv.gz":                          {"Umsatz-{dd.MM.yyyy}.csv.gz", "Umsatz"},
		"20240301T101500_log.txt":                           {"{yyyyMMddTHHmmss}_log.txt", "log"},
		"sp500_1.csv":                                       {"sp*.csv", "sp500"},
		"order_99887766.csv":                                {"order_*.csv", "order"},
		"a_03-05-2024.csv":                                  {"a_*.csv", "a"},
		"s/dt=2024-03-01/region=n/part-0.csv":               {"s/dt={yyyy-MM-dd}/region=*/part-*.csv", "part"},
		"s/20240301/a.csv s/20240302/x/y/a.csv":             {"s/{yyyyMMdd}**/a.csv", "a"},
		"item.csv item_new.csv":                             {"item*.csv", "item"},
	} {
		pattern := newFilePattern(strings.Fields(names))
		assert.Equal(t, want, [2]string{pattern.text, pattern.sourceName})
		parsed, err := model.ParseFilePattern(pattern.text)
		require.NoError(t, err)
		for name := range strings.FieldsSeq(names) {
			assert.True(t, parsed.Matches(name), "%s does not match %s", pattern.text, name)
		}
	}
}

func TestKeysOfSeveralFiles(t *testing.T) {
	for name, c := range map[string]struct{ first, second, delivery, key string }{
		"snapshots":       {"Id,Name\n1,a\n2,b\n", "Name,Id\na,1\nb,2\nc,3\n", "full", `["Id"]`},
		"new rows only":   {"Id,Name\n1,a\n2,b\n", "Id,Name\n3,a\n4,b\n", "delta", `["Id"]`},
		"unique by luck":  {"Name,Qty\na,1.5\nb,2\n", "Name,Qty\na,1.5\na,2\n", "delta", "[]"},
		"numbered lines":  {"No,Amount\n1,1.5\n2,2.5\n", "No,Amount\n1,3.5\n2,4.5\n", "delta", "[]"},
		"a log with time": {"At,Gate\n2024-03-01 08:00,a\n2024-03-01 09:00,b\n", "At,Gate\n2024-03-02 08:00,a\n", "delta", "[]"},
	} {
		got, err := proposeFrom(t, "", "scan_20240301.csv", c.first, "scan_20240302.csv", c.second)
		require.NoError(t, err)
		for _, part := range []string{"[source.scan]", `delivery = "` + c.delivery, "key = " + c.key, `files = "scan_{yyyyMMdd}.csv"`} {
			assert.Contains(t, got, part, name)
		}
	}
}

func TestAKeyHasNoSurplusColumn(t *testing.T) {
	expectParts(t, "a.json", `[{"id": 1, "to": "a", "lines": [{"pos": 1}, {"pos": 2}]}, {"lines": [{"pos": 1}], "id": 2, "to": "b"}]`,
		`key = ["Id", "Pos"]`, `scope = ["Id"]`)
}

func TestBrokenDocuments(t *testing.T) {
	for content, want := range map[string]string{
		"[1,\n\n x]":               "not well-formed on line 3",
		"{\"a\":\n[1":              "not well-formed on line 2",
		"{} ]":                     "not well-formed on line 1",
		"<a>\n</b>":                "not well-formed on line 2",
		strings.Repeat("[", 101):   "the limit of 100 levels",
		strings.Repeat("<a>", 101): "the limit of 100 levels",
	} {
		_, err := propose(t, "a", content)
		assert.ErrorContains(t, err, want)
	}
}

func TestNamesThatAreDataMakeNoEndlessProposal(t *testing.T) {
	var byName strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&byName, `"k%d": {"a": 1},`, i)
	}
	_, err := propose(t, "a.json", "{"+byName.String()+`"z": 1}`)
	assert.ErrorContains(t, err, "#key")
}

func TestAnEmptyFirstFileMakesNoDelta(t *testing.T) {
	got, err := proposeFrom(t, "S", "a_1.csv", "Id,Name\n", "a_2.csv", "Id,Name\n1,a\n2,b\n")
	require.NoError(t, err)
	assert.Contains(t, got, `delivery = "full"`)
}

func TestRecognitions(t *testing.T) {
	for _, rows := range []string{"1,a\n2,b\n", "1,a,,\n2,b,,\n", "1,a,x,y\n2,b,x,y\n"} {
		expectParts(t, "a.csv", "Id,Name,,\n"+rows, `key = ["Id"]`, `name = "Name"`, "in the 2 rows")
	}
	for _, start := range []string{"", "A   "} {
		expectParts(t, "a.txt", start+"000004.50 2024-02-18\n"+start+"000012.00 2024-02-19\n", `type = "decimal(19,2)"`, `type = "date"`)
	}
	expectParts(t, "a.txt", "A   2024-02-18 10:30\nB   2024-02-19 11:00\n", `type = "datetime2(0)"`)
	expectParts(t, "a.csv", "Id,OrderDate,Batch\n1,20240105,20240105\n",
		`"OrderDate", type = "date", date_format = "yyyyMMdd"`, `"Batch", type = "int"`)
	expectParts(t, "a.csv", "No,Name\n0042,a\n1234,b\n", `pattern = "[0-9][0-9][0-9][0-9]"`)
	expectParts(t, "a.csv", "#file,Name\n1,a\n", `from = " #file"`)
}

func TestWhatIsDroppedHasAComment(t *testing.T) {
	expectParts(t, "a.json", `[{"id": 1, "lines": [{"pos": 1}]}, {"id": 2, "lines": []}]`, "# 1 outer item(s) give no row")
	expectParts(t, "a.json", `[{"id": 1, "to": "x"}, {"id": 2, "to": {"a": 1, "b": 2}}]`, "# $.to is left out")
	expectParts(t, "a.csv", "Id,Name\n1,a\x00\n2,b\n", "# 1 row(s) will be rejected")
}
