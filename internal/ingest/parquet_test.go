package ingest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func parquetFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("../../testdata/parquet/" + name + ".parquet")
	require.NoError(t, err)
	return string(content)
}

func TestParquet(t *testing.T) {
	const format = `format = "parquet"`
	sound := parquetFile(t, "pyarrow")
	runCases(t, map[string]readCase{
		"old timestamps": {format, []string{"id", "local"}, parquetFile(t, "int96"), []string{
			"1: 1|2024-03-01T10:11:12.123456", "2: 2|", "3: 3|1969-12-31T23:59:59.5",
		}},
		"list and bytes": {format, []string{"Id", "Tags", "Bytes"}, sound, []string{"1: 1|#NESTED|0xFF00 !Tags !Bytes", "2: 2||", "3: 3||ok"}},
		"zipped":         {format, []string{"Price"}, zipped(t, "p.parquet", sound), []string{"1: 12.50", "2: ", "3: -0.05"}},
		"missing column": {format, []string{"Nr"}, sound, []string{`error: the file lacks "Nr"; it has "Id", "Name"`}},
		"cut":            {format, []string{"Id"}, sound[:len(sound)-9], []string{"error: the Parquet file is damaged"}},
		"LZ4":            {format, []string{"Id"}, parquetFile(t, "lz4"), []string{"error: compressed with LZ4"}},
		"text like it":   {"", []string{"PAR1"}, "PAR1,b\n1,2\n", []string{"2: 1"}},
	})
}
