package errorlog

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/ingest"
)

func TestWorkbookComesBackAsItWent(t *testing.T) {
	values := []string{
		"=1+1", "+49 30", "@SUM(A1)", "01067", "1e3", "TRUE", "#N/A", " outer ", "two\r\nlines\t", "_x0041_", "<&>", "東京😀",
		strings.Repeat("x", 32767),
	}
	source := &model.Table{Entity: model.Entity{Name: strings.Repeat("Long", 10)},
		Columns: []*model.Column{{Name: "Text", Type: tsql.MustType("nvarchar(max)")}}}
	sheet := Sheet{Source: source.Name, Columns: []string{"Text"}}
	for _, value := range values {
		sheet.Rows = append(sheet.Rows, Row{Values: []string{value}, Line: strings.Repeat("y", 40000)})
	}
	for _, value := range []string{strings.Repeat("😀", 16384), "bell\a", "_x0041_x0042_"} {
		sheet.Rows = append(sheet.Rows, Row{Values: []string{value}, Job: "7", Number: "9"})
	}

	var book bytes.Buffer
	leftOut, err := WriteWorkbook(&book, []Sheet{{Source: "Other", Columns: []string{"Text"}}, sheet})
	require.NoError(t, err)
	assert.Equal(t, slices.Repeat([]string{source.Name + ", job 7, row 9, column Text"}, 3), leftOut)

	var back []string
	_, err = ingest.ReadRows(bytes.NewReader(book.Bytes()), "fix.xlsx", source, true, func(row ingest.Row) error {
		back = append(back, row.Values[0].String)
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, values, back)

	parts, err := zip.NewReader(bytes.NewReader(book.Bytes()), int64(book.Len()))
	require.NoError(t, err)
	cells, err := fs.ReadFile(parts, "xl/worksheets/sheet2.xml")
	require.NoError(t, err)
	assert.Equal(t, bytes.Count(cells, []byte("<c ")), bytes.Count(cells, []byte(`t="inlineStr"`)), "every cell is text")
}

func TestSourcesWithLongNamesGetASheetEach(t *testing.T) {
	stem := strings.Repeat("a", 31)
	var saved bytes.Buffer
	_, err := WriteWorkbook(&saved, []Sheet{{Source: stem + "1"}, {Source: stem + "2"}})
	require.NoError(t, err)
	book, err := excelize.OpenReader(&saved)
	require.NoError(t, err)
	assert.Len(t, book.GetSheetList(), 2)
}
