package ingest

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

// workbookWithPart is a workbook of one cell, in which a part is replaced.
func workbookWithPart(t *testing.T, name, content string) string {
	t.Helper()
	return filetest.Zip(t,
		workbookPart, `<workbook xmlns:r="r"><sheets><sheet name="One" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="1" Type="x/worksheet" Target="one.xml"/>
			<Relationship Id="2" Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/styles.xml", "<styleSheet/>", "xl/one.xml", "<worksheet><row><c><v>1</v></c></row></worksheet>", name, content)
}

func TestLimitsHoldWhileReading(t *testing.T) {
	text := func(mb float64) string { return strings.Repeat("x", int(mb*(1<<20))) }
	a := []string{"a"}
	noBounds := []parquet.WriterOption{parquet.SkipPageBounds("a"), parquet.SkipPageBounds("b"), parquet.DataPageStatistics(false)}
	for name, c := range map[string]struct {
		content func() string
		want    string
	}{
		"shared string": {func() string { return filetest.Workbook(t, a, [][]string{slices.Repeat([]string{text(10)}, 200)}) }, "limit of 1 MB"},
		"wide row": {func() string {
			return filetest.Workbook(t, a, [][]string{slices.Repeat([]string{text(0.9)}, 500)})
		}, "limit of 16 MB"},
		"inline string": {func() string { return workbookWith(t, "<row><c><v>"+text(100)+"</v></c></row>") }, "limit of 1 MB"},
		"styles": {func() string {
			return workbookWithPart(t, "xl/styles.xml", "<styleSheet><cellXfs>"+strings.Repeat("<xf/>", 4e6)+"</cellXfs></styleSheet>")
		}, "more than 262144 entries"},
		"Parquet cell": {
			func() string { return filetest.Parquet(t, a, [][]string{{text(70)}}, noBounds...) }, "a row is longer than the limit",
		},
		"Parquet metadata": {func() string { return filetest.Parquet(t, a, [][]string{{text(33)}}) }, "limit of 64 MB"},
		"Parquet page": {func() string {
			return filetest.Parquet(t, a, append(slices.Repeat([][]string{{"x"}}, 99), []string{text(130)}), noBounds...)
		}, "raise max_unpacked_mb"},
		"Parquet row": {func() string {
			return filetest.Parquet(t, ab, [][]string{{"1", "2"}, {text(9), text(9)}}, noBounds...)
		}, "row 2 is longer than the limit of 16 MB"},
	} {
		t.Run(name, func(t *testing.T) {
			table, content := filetest.Source(t, "", "a"), c.content()
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := ReadRows(strings.NewReader(content), "f", table, false, func(Row) error { return nil })
			runtime.ReadMemStats(&after)
			require.ErrorContains(t, err, c.want)
			require.NotContains(t, err.Error(), "damaged")
			require.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(150), "MB allocated")
		})
	}
}

func TestMergedCellsCountTowardsTheRow(t *testing.T) {
	var rows, merges string
	for i := range 20 {
		rows += fmt.Sprintf(`<row><c r="%c%d" t="str"><v>%s</v></c></row>`, 'A'+i, i+2, strings.Repeat("x", 1e6))
		merges += fmt.Sprintf(`<mergeCell ref="%c%d:%[1]c99"/>`, 'A'+i, i+2)
	}
	_, err := checkRows(t, filetest.Source(t, "", "a"), workbookWith(t, rows+merges))
	require.ErrorContains(t, err, "row 18 is longer than the limit of 16 MB")
}

func TestAParquetDictionaryIsExpandedRowByRow(t *testing.T) {
	type row struct {
		A string `parquet:"a,dict"`
	}
	var file bytes.Buffer
	require.NoError(t, parquet.Write(&file, slices.Repeat([]row{{strings.Repeat("x", 1<<20)}}, 128)))
	var memory runtime.MemStats
	_, err := ReadRows(bytes.NewReader(file.Bytes()), "f", filetest.Source(t, "", "a"), false, func(r Row) error {
		if r.Number == 1 {
			runtime.GC()
			runtime.GC() // the second one empties the pools of the writer
			runtime.ReadMemStats(&memory)
		}
		return nil
	})
	require.NoError(t, err)
	require.Less(t, memory.HeapAlloc>>20, uint64(30))
}
