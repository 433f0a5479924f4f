package ingest

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// workbookWith packs the rows of one sheet. Its styles 1 to 5 show a date, a time, a duration, a percentage and a unit.
func workbookWith(t testing.TB, rows string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, content := range map[string]string{
		"workbook.xml": `<workbook xmlns:r="r"><sheets><sheet name="One" r:id="1"/></sheets></workbook>`,
		"_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="x/worksheet" Target="/xl/one.xml"/>
			<Relationship Id="2" Type="x/styles" Target="styles.xml"/>
			<Relationship Id="3" Type="x/sharedStrings" Target="strings.xml"/></Relationships>`,
		"styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-407]dd/mm/yy;@"/>
			<numFmt numFmtId="165" formatCode="[Red]0.0\ &quot;days&quot;"/></numFmts>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="20"/>
			<xf numFmtId="46"/><xf numFmtId="9"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
		"strings.xml": `<sst><si><t>a</t></si><si><r><t>東</t></r><r><t>京_x000D__x005F_x0041_</t></r><rPh><t>トウキョウ</t></rPh></si></sst>`,
		"one.xml":     `<worksheet><sheetData><row><c t="s"><v>0</v></c></row>` + rows + `</sheetData></worksheet>`,
	} {
		part, err := w.Create("xl/" + name)
		if err == nil {
			_, err = part.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestCells(t *testing.T) {
	for _, c := range []struct{ column, cell, want string }{
		{`"decimal(5,2)"`, `<c><v>0.30000000000000004</v></c>`, "0,3"},
		{`"decimal(9,3)"`, `<c><v>1.234</v></c>`, "1,234"},
		{`"decimal(9,6)"`, `<c><v>-1.5E-5</v></c>`, "-0,000015"},
		{`"decimal(5,2)"`, `<c s="4"><v>0.19</v></c>`, "0,19"},
		{`"decimal(5,2)"`, `<c s="5"><v>1.5</v></c>`, "1,5"},
		{`"bigint"`, `<c><v>1234567890123456789</v></c>`, "1234567890123456789"},
		{`"nvarchar(20)"`, `<c><v>4.0123456789010001E+12</v></c>`, "4012345678901"},
		{`"date"`, `<c s="1"><v>45323</v></c>`, "2024-02-01"},
		{`"date", date_format = "yyyy-dd-MM"`, `<c s="1"><v>45323</v></c>`, "2024-01-02"},
		{`"date"`, `<c s="1"><v>59</v></c>`, "1900-02-28"},
		{`"date"`, `<c t="d"><v>2024-02-01T00:00:00Z</v></c>`, "2024-02-01"},
		{`"datetime"`, `<c s="1"><v>45323.479166666664</v></c>`, "2024-02-01T11:30:00"},
		{`"time"`, `<c s="2"><v>0.33333333333333331</v></c>`, "08:00:00"},
		{`"nvarchar(20)"`, `<c s="3"><v>1.5</v></c>`, "36:00:00"},
		{`"bit"`, `<c t="b"><v>1</v></c>`, "true"},
		{`"bit", true_values = ["oui"], false_values = ["non"]`, `<c t="b"><v>0</v></c>`, "non"},
		{`"int"`, `<c><f>1+1</f><v>2</v></c>`, "2"},
		{`"int"`, `<c><f>1+1</f><v/></c>`, "#FORMULA !a"},
		{`"nvarchar(20)"`, `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "#DIV/0! !a"},
		{`"int", null_values = ["#N/A"]`, `<c t="e"><v>#N/A</v></c>`, "#N/A"},
		{`"nvarchar(20)"`, `<c t="s"><v>1</v></c>`, "東京\r_x0041_"},
		{`"nvarchar(20)"`, `<c t="inlineStr" s="1"><is><t>1.5</t></is></c>`, "1.5"},
	} {
		table := filetest.Source(t, "format = \"xlsx\"\ndecimal_separator = \",\"\nthousands_separator = \".\"",
			`{ name = "a", type = `+c.column+` }`)
		expect(t, read(table, workbookWith(t, `<row r="7">`+c.cell+`</row>`), false), "7: "+c.want)
	}
}

func TestDamagedWorkbooksAreRefused(t *testing.T) {
	table := filetest.Source(t, `format = "xlsx"`, "a")
	sound := workbookWith(t, "")
	expect(t, read(table, sound[:len(sound)/2], false), "error: not completely written")
	expect(t, read(table, workbookWith(t, `<row><c><v>1</v></c>`), false), "error: is damaged")
	expect(t, read(table, workbookWith(t, `<row><c t="s"><v>9</v></c></row>`), false), "error: no shared string")

	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: workbookPart, UncompressedSize64: 1<<30 + 1}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	expect(t, read(table, packed.String(), false), "error: the limit of 1024 MB")
}

func TestSheetChoice(t *testing.T) {
	book := excelize.NewFile()
	write := func(sheet string, rows map[string][]any) string {
		_, err := book.NewSheet(sheet)
		for cell, row := range rows {
			if err == nil {
				err = book.SetSheetRow(sheet, cell, &row)
			}
		}
		packed, packErr := book.WriteToBuffer()
		if err != nil || packErr != nil {
			t.Fatal(err, packErr)
		}
		return packed.String()
	}
	write("Notes", map[string][]any{"A1": {"a"}})
	one := write("March", map[string][]any{"A1": {"Report"}, "B3": {"B", "A"}, "B5": {time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), 1}})
	two := write("April", map[string][]any{"A1": {"a", "b"}, "A2": {2}})
	expect(t, read(filetest.Source(t, `format = "xlsx"`, "a", "b"), one, false), "5: 1|2024-03-01")
	expect(t, read(filetest.Source(t, `format = "xlsx"`, "a", "b"), two, false), "error: both fit the declared columns")
	expect(t, read(filetest.Source(t, "format = \"xlsx\"\nsheet = \"april\"", "a", "b"), two, false), "2: 2|")
	expect(t, read(filetest.Source(t, "format = \"xlsx\"\nsheet = \"May\"", "a", "b"), two, false), `error: no sheet "May"`)
}

// buildWorkbook fills each sheet from A1 on, and lets change do the rest.
func buildWorkbook(t testing.TB, sheets map[string][][]any, change func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	for _, sheet := range slices.Sorted(maps.Keys(sheets)) {
		_, err := book.NewSheet(sheet)
		require.NoError(t, err)
		for i, row := range sheets[sheet] {
			require.NoError(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
	}
	require.NoError(t, change(book))
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	return packed.String()
}

func TestTextColumnsGetTheZerosThatAreShown(t *testing.T) {
	table := filetest.Source(t, `format = "xlsx"`, "a", `{ name = "n", type = "int", from = "a" }`)
	for _, c := range []struct {
		format string
		value  any
		want   string
	}{
		{"00000", 1067, "01067|1067"}, {"000", 1067, "1067|1067"}, {`[$-407]"D-"00000;@`, 1067, "D-01067|1067"},
		{`000\-00`, 7, "000-07|7"}, {"00000", 1.5, "1.5|1.5"}, {"0.00", 7, "7|7"}, {"#,##0", 1067, "1067|1067"}, {"00%", 1, "1|1"},
	} {
		content := buildWorkbook(t, map[string][][]any{"S": {{"a"}, {c.value}}}, func(book *excelize.File) error {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
			return errors.Join(err, book.SetCellStyle("S", "A2", "A2", style))
		})
		expect(t, read(table, content, false), "2: "+c.want)
	}
}

func TestAMergedCellHoldsForEachOfItsRows(t *testing.T) {
	rows := [][]any{{"Title"}, {"a", "b", "c"}, {"North", 1, "x"}, {nil, 2}, {}, {nil, 3, "y"}, {nil, 4}, {"South", 5}}
	content := buildWorkbook(t, map[string][][]any{"S": rows}, func(book *excelize.File) error {
		return errors.Join(book.MergeCell("S", "A1", "C1"), book.MergeCell("S", "A3", "A6"), book.MergeCell("S", "B8", "C8"))
	})
	expect(t, read(filetest.Source(t, "", abc...), content, false), "3: North|1|x", "4: North|2|", "6: North|3|y", "7: |4|", "8: South|5|")

	content = buildWorkbook(t, map[string][][]any{"S": {{"a", "b"}, {nil, "EUR"}}}, func(book *excelize.File) error {
		return book.MergeCell("S", "A1", "A2")
	})
	expect(t, read(filetest.Source(t, "", ab...), content, false), "2: |EUR")
}

func TestSeveralSheets(t *testing.T) {
	content := buildWorkbook(t, map[string][][]any{
		"2024-01": {{"a"}, {1}, {"Sum", 1}}, "2024-02": {{"Title"}, {"x", "a"}, {0, 2}, {"Sum", 1}}, "2024-03": {},
		"2024-old": {{"a"}, {9}}, "Notes": {{"b"}},
	}, func(book *excelize.File) error { return book.SetSheetVisible("2024-old", false) })
	columns := []string{"a", column("sheet", `"#sheet"`)}
	const footer = "format = \"xlsx\"\nfooter = '^Sum\\t(?P<rows>\\d+)'\n"
	runCases(t, map[string]readCase{
		"pattern":      {footer + `sheet = "2024-*"`, columns, content, []string{"2: 1|2024-01", "3: 2|2024-02"}},
		"one is wrong": {footer + `sheet = "*"`, columns, content, []string{`error: sheet "Notes": no header row found`}},
		"none matches": {footer + `sheet = "2025-*"`, columns, content, []string{`error: there is no sheet "2025-*"`}},
		"no workbook":  {footer + `sheet = "*"`, columns, "a\n1\n", []string{"error: this file is not a workbook"}},
		"skipped line": {"format = \"xlsx\"\nsheet = \"2024-01\"\nskip_lines = '^Sum'", columns, content, []string{"2: 1|2024-01"}},
	})
}

func TestWorkbookOfThe1904System(t *testing.T) {
	content, err := os.ReadFile(testdb.Shared(t, "xlsx/type-me.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	for sheet, want := range map[string]string{
		"logical_coercion": "|0|1|2016-01-01|true|false|cabbage|true|F|False",
		"numeric_coercion": "|true|false|2014-12-23|123456|123456|cabbage",
		"date_coercion":    "|2016-05-23|2016-04-28T11:30:00|true|cabbage|4.3|39448",
		"text_coercion":    "|cabbage|true|1.3|2016-09-24|36436153",
	} {
		var rows []string
		for i, value := range strings.Split(want, "|") {
			rows = append(rows, fmt.Sprintf("%d: %s", i+2, value))
		}
		table := filetest.Source(t, fmt.Sprintf("format = \"xlsx\"\nsheet = %q", sheet), `{ name = "a", type = "nvarchar(20)", from = 1 }`)
		expect(t, read(table, string(content), false), rows...)
	}
}
