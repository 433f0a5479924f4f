package delivery

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/testkit/filetest"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// BenchmarkDeliver compares a whole delivery in each format with the driver's bulk copy of the same rows from memory.
func BenchmarkDeliver(b *testing.B) {
	_, rows := writeRows(b, 200_000, "")
	lines := func(format string) string {
		var text strings.Builder
		for _, row := range rows {
			fmt.Fprintf(&text, format, anys(row)...)
		}
		return text.String()
	}
	eachColumn := func(format, separator string) string {
		return strings.Join(mapColumns(func(_ int, name string) string { return strings.ReplaceAll(format, "NAME", name) }), separator)
	}
	csv := func() string { return eachColumn("NAME", ";") + "\n" + lines(eachColumn("%s", ";")+"\n") }
	spans := mapColumns(func(i int, name string) string {
		return fmt.Sprintf(`{ name = %q, type = "nvarchar(50)", from = "%d-%d" }`, name, 16*i+1, 16*i+16)
	})
	for _, c := range []struct {
		name, settings string
		columns        []string
		content        func() string
	}{
		{"csv", "", twelveColumns, csv},
		{"gz", "", twelveColumns, func() string { return filetest.Gzip(b, csv()) }},
		{"zip", "", twelveColumns, func() string { return filetest.Zip(b, "rows.csv", csv()) }},
		{"fixed", `format = "fixed"`, spans, func() string { return lines(eachColumn("%-16s", "") + "\n") }},
		{"xlsx", `format = "xlsx"`, twelveColumns, func() string { return filetest.Workbook(b, twelveColumns, rows) }},
		{"parquet", `format = "parquet"`, twelveColumns, func() string { return filetest.Parquet(b, twelveColumns, rows) }},
		{"json", `format = "json"`, twelveColumns, func() string { return "[" + lines("{"+eachColumn(`"NAME":"%s"`, ",")+"},") + "{}]" }},
		{"xml", "format = \"xml\"\nrows = \"/all/row\"", twelveColumns, func() string {
			return "<all>" + lines("<row>"+eachColumn("<NAME>%s</NAME>", "")+"</row>") + "</all>"
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			compareWithBareCopy(b, filetest.Source(b, c.settings, c.columns...), filetest.Save(b, "rows."+c.name, c.content()), rows)
		})
	}
}

func mapColumns(each func(i int, name string) string) (results []string) {
	for i, name := range twelveColumns {
		results = append(results, each(i, name))
	}
	return results
}

func anys(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

func compareWithBareCopy(b *testing.B, table *model.Table, path string, rows [][]string) {
	scratch := testdb.New(b)
	isSQLServer, err := testdb.IsSQLServer(b.Context(), scratch.DB)
	require.NoError(b, err)
	if table.Format == model.XML && !isSQLServer {
		b.Skip("an XML source deploys on SQL Server only")
	}
	gentest.Deploy(b, scratch, &model.Project{Tables: []*model.Table{table}, Order: []*model.Entity{&table.Entity}})
	var ours, bare []float64
	for b.Loop() {
		scratch.Must(b, "TRUNCATE TABLE E1.S")
		bare = append(bare, bareCopy(b, scratch, rows).Seconds())
		scratch.Must(b, "TRUNCATE TABLE E1.S")
		start := time.Now()
		result, err := deliverOne(b.Context(), scratch.DB, table, []string{path}, Options{})
		ours = append(ours, time.Since(start).Seconds())
		require.NoError(b, err)
		require.True(b, result.Faulty == 0 && (result.Documents || result.Rows == int64(len(rows))), "%+v", result)
		require.NoError(b, Discard(b.Context(), scratch.DB, table.ID()))
	}
	median := func(seconds []float64) float64 { return slices.Sorted(slices.Values(seconds))[len(seconds)/2] }
	b.ReportMetric(median(ours), "s/ingest")
	b.ReportMetric(median(bare), "s/bare-copy")
	b.ReportMetric(median(ours)/median(bare), "ratio")
}

func bareCopy(b *testing.B, scratch *testdb.DB, rows [][]string) time.Duration {
	values := make([][]any, len(rows))
	for i, row := range rows {
		values[i] = anys(row)
	}
	conn, err := scratch.Conn(b.Context())
	require.NoError(b, err)
	defer func() { _ = conn.Close() }()
	all := make(chan [][]any, 1)
	all <- values
	close(all)
	start := time.Now()
	require.NoError(b, conn.Raw(func(driverConn any) error {
		return send(driverConn.(*mssql.Conn).CreateBulk("E1.S", twelveColumns), all)
	}))
	return time.Since(start)
}
