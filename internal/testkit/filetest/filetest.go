// Package filetest writes the files and sources that tests read.
package filetest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
)

// Save saves content in a temporary folder, and returns its path.
func Save(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Parquet makes text columns. Their names must be in alphabetical order.
func Parquet(t testing.TB, names []string, rows [][]string, options ...parquet.WriterOption) string {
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

// Workbook keeps all texts as shared strings, as Excel does.
func Workbook(t testing.TB, names []string, rows [][]string) string {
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
	return Zip(t,
		"xl/workbook.xml", `<workbook xmlns:r="r"><sheets><sheet name="One" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="1" Type="x/worksheet" Target="one.xml"/>
			<Relationship Id="2" Type="x/sharedStrings" Target="strings.xml"/></Relationships>`,
		"xl/strings.xml", "<sst>"+shared.String()+"</sst>",
		"xl/one.xml", "<worksheet><sheetData>"+sheet.String()+"</sheetData></worksheet>")
}

// Gzip packs content as a .gz file does.
func Gzip(t testing.TB, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, content)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

// Zip takes pairs of a member's name and its content.
func Zip(t testing.TB, pairs ...string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(pairs); i += 2 {
		member, err := w.Create(pairs[i])
		require.NoError(t, err)
		_, err = io.WriteString(member, pairs[i+1])
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return packed.String()
}

// Source loads a source from its settings and its columns: names of text columns, or inline tables.
func Source(t testing.TB, settings string, columns ...string) *model.Table {
	t.Helper()
	declared := slices.Clone(columns)
	for i, c := range columns {
		if !strings.HasPrefix(c, "{") {
			declared[i] = fmt.Sprintf(`{ name = %q, type = "nvarchar(50)" }`, c)
		}
	}
	text := fmt.Sprintf("[source.S]\ndelivery = \"full\"\nkey = [%q]\n%s\ncolumns = [%s]\n",
		strings.Split(declared[0], `"`)[1], settings, strings.Join(declared, ", "))
	project, err := model.Load(fstest.MapFS{"s.toml": {Data: []byte(text)}}, "")
	if err != nil {
		t.Fatal(err)
	}
	return project.Source("S")
}
