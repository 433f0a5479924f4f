package ingest

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"
)

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// writeParquet makes text columns. Their names must be in alphabetical order.
func writeParquet(t testing.TB, names []string, rows [][]string, options ...parquet.WriterOption) string {
	t.Helper()
	columns := parquet.Group{}
	for _, name := range names {
		columns[name] = parquet.Encoded(parquet.String(), &parquet.Plain)
	}
	var file bytes.Buffer
	w := parquet.NewWriter(&file, append(options, parquet.NewSchema("rows", columns), parquet.Compression(&parquet.Snappy))...)
	for _, row := range rows {
		values := make(parquet.Row, len(row))
		for i, text := range row {
			values[i] = parquet.ValueOf(text).Level(0, 0, i)
		}
		_, err := w.WriteRows([]parquet.Row{values})
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return file.String()
}

// writeWorkbook keeps all texts as shared strings, as Excel does.
func writeWorkbook(t testing.TB, names []string, rows [][]string) string {
	t.Helper()
	var sheet, shared strings.Builder
	numbers := map[string]int{}
	for _, row := range append([][]string{names}, rows...) {
		sheet.WriteString("<row>")
		for _, text := range row {
			if _, known := numbers[text]; !known {
				numbers[text] = len(numbers)
				shared.WriteString("<si><t>")
				require.NoError(t, xml.EscapeText(&shared, []byte(text)))
				shared.WriteString("</t></si>")
			}
			fmt.Fprintf(&sheet, `<c t="s"><v>%d</v></c>`, numbers[text])
		}
		sheet.WriteString("</row>")
	}
	return zipped(t,
		workbookPart, `<workbook xmlns:r="r"><sheets><sheet name="One" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="1" Type="x/worksheet" Target="one.xml"/>
			<Relationship Id="2" Type="x/sharedStrings" Target="strings.xml"/></Relationships>`,
		"xl/strings.xml", "<sst>"+shared.String()+"</sst>",
		"xl/one.xml", "<worksheet><sheetData>"+sheet.String()+"</sheetData></worksheet>")
}
