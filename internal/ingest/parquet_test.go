package ingest

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

func parquetFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("../../testdata/parquet/" + name + ".parquet")
	require.NoError(t, err)
	return string(content)
}

// repacked writes one page of version 2 in which pack has replaced the values, as parquet-go would not. Blank text is NULL.
func repacked(t *testing.T, codec format.CompressionCodec, pack func([]byte) []byte, values ...string) string {
	t.Helper()
	type row struct {
		A string `parquet:"a,optional,plain"`
	}
	var rows []row
	for _, value := range values {
		rows = append(rows, row{value})
	}
	var plain bytes.Buffer
	require.NoError(t, parquet.Write(&plain, rows))
	file, err := parquet.OpenFile(bytes.NewReader(plain.Bytes()), int64(plain.Len()))
	require.NoError(t, err)
	chunk, out := &file.Metadata().RowGroups[0].Columns[0], []byte(parquetMagic)
	for page, content := range parquetPages(file, chunk.MetaData) {
		data, err := io.ReadAll(content)
		require.NoError(t, err)
		data = slices.Concat(data[:levelBytes(page)], pack(data[levelBytes(page):]))
		page.CompressedPageSize, page.CRC, page.DataPageHeaderV2.V.IsCompressed = int32(len(data)), 0, thrift.New(true)
		header, err := thrift.Marshal(new(thrift.CompactProtocol), &page)
		require.NoError(t, err)
		out = slices.Concat(out, header, data)
	}
	chunk.MetaData.Codec, chunk.MetaData.TotalCompressedSize = codec, int64(len(out)-len(parquetMagic))
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), file.Metadata())
	require.NoError(t, err)
	return string(binary.LittleEndian.AppendUint32(append(out, footer...), uint32(len(footer)))) + parquetMagic
}

// hadoopLZ4 packs fewer than 15 bytes as one block of literals.
func hadoopLZ4(values []byte) []byte {
	size := byte(len(values))
	return append([]byte{0, 0, 0, size, 0, 0, 0, size + 1, size << 4}, values...)
}

func TestParquet(t *testing.T) {
	const setting = `format = "parquet"`
	sound := parquetFile(t, "pyarrow")
	runCases(t, map[string]readCase{
		"old timestamps": {setting, []string{"id", "local"}, parquetFile(t, "int96"), []string{
			"1: 1|2024-03-01T10:11:12.123456", "2: 2|", "3: 3|1969-12-31T23:59:59.5",
		}},
		"list and bytes": {setting, []string{"Id", "Tags", "Bytes"}, sound, []string{"1: 1|#NESTED|0xFF00 !Tags !Bytes", "2: 2||", "3: 3||ok"}},
		"zipped":         {setting, []string{"Price"}, filetest.Zip(t, "p.parquet", sound), []string{"1: 12.50", "2: ", "3: -0.05"}},
		"missing column": {setting, []string{"Nr"}, sound, []string{`error: the file lacks "Nr"; it has "Id", "Name"`}},
		"cut":            {setting, []string{"Id"}, sound[:len(sound)-9], []string{"error: the Parquet file is damaged"}},
		"LZ4":            {setting, []string{"Id"}, parquetFile(t, "lz4"), []string{"1: 1", "2: 2", "3: 3"}},
		"Hadoop's LZ4":   {setting, []string{"a"}, repacked(t, format.Lz4, hadoopLZ4, "x", "y"), []string{"1: x", "2: y"}},
		"broken LZ4":     {setting, []string{"a"}, repacked(t, format.Lz4Raw, slices.Clone, "\xF0", "y"), []string{"error: not valid LZ4"}},
		"empty page":     {setting, []string{"a"}, repacked(t, format.Snappy, slices.Clone, ""), []string{"1: "}},
		"no rows":        {setting, []string{"Id"}, parquetFile(t, "no_rows"), nil},
		"float16":        {setting, []string{"Half"}, parquetFile(t, "nested"), []string{"1: -1.5", "2: 0.000000059604645", "3: NaN !Half"}},
		"struct": {setting, []string{"Home.Town", "home.geo.lat"}, parquetFile(t, "nested"), []string{
			"1: Ulm|48.4", "2: |", "3: Kiel|",
		}},
		"text like it": {"", []string{"PAR1"}, "PAR1,b\n1,2\n", []string{"2: 1"}},
	})
}
