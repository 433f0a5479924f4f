package ingest

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

// checkRows holds any file to what the database relies on.
func checkRows(t *testing.T, table *model.Table, content string) (rows []Row, err error) {
	_, err = ReadRows(strings.NewReader(content), "f", table, true, func(row Row) error {
		for _, v := range row.Values {
			if !utf8.ValidString(v.String) || strings.Contains(v.String, "\x00") {
				t.Errorf("row %d has the value %q", row.Number, v.String)
			}
		}
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{
		"1,2,3\n", "1,\"a\r\nb\",\"\"\"\"\r",
		"1,\"open\n2,x,y\n3,5\",z", "\"a\" b, \"c\" ,\x00\n,,\n\x1A", "\xFF\xFEa\x00", "1;2|3\t4\n\"", "a,b,c\n1,2,3,\n4,5,6,",
	} {
		f.Add(seed)
	}
	named := filetest.Source(f, "", "a", "b", "c")
	others := []*model.Table{
		named, filetest.Source(f, "header = false\nskip_footer = 1", ab...), filetest.Source(f, "header = 2", column("a", "1")),
		filetest.Source(f, "header = false\nmultiline = true", ab...),
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, table := range others {
			_, _ = checkRows(t, table, body)
		}
		// No text swallows the sound lines after it.
		rows, err := checkRows(t, named, "a,b,c\n0,0,0\n"+body+"\nlast,1,2\n")
		isLast := func(row Row) bool { return row.Number == 3+lineEnds(body+"\n") }
		if err == nil && (len(rows) < 2 || !isLast(rows[len(rows)-1])) {
			t.Errorf("the last line is lost: %v", rows)
		}
		for i := 1; i < len(rows); i++ {
			if rows[i].Number <= rows[i-1].Number {
				t.Errorf("line %d follows line %d", rows[i].Number, rows[i-1].Number)
			}
		}
	})
}

// FuzzEscapes writes two values with escapes and a long separator, and wants them back.
func FuzzEscapes(f *testing.F) {
	f.Add(`C:\new`, "it's ^!\n")
	f.Add(`\N`, `''\`)
	table := filetest.Source(f, "separator = \"^!\"\nquote = \"'\"\nescape = '\\'", abc...)
	escaped := strings.NewReplacer(`\`, `\\`, "'", `\'`, "^!", `\^!`, "\n", `\n`, "\r", `\r`).Replace
	f.Fuzz(func(t *testing.T, quoted, plain string) {
		_, _ = checkRows(t, table, "a^!b^!c\n"+quoted+"\n"+plain)
		if both := quoted + " " + plain; !utf8.ValidString(both) || strings.ContainsAny(both, "\x00=") {
			return
		}
		rows, err := checkRows(t, table, "a^!b^!c\n1^!'"+escaped(quoted)+"'^!"+escaped(plain))
		if err != nil || len(rows) != 1 || rows[0].Values[1].String != quoted || rows[0].Values[2].String != plain {
			t.Errorf("got %v, error %v", rows, err)
		}
	})
}

// FuzzLayouts covers fixed width, footers, skipped lines, cells, tall headers and cross tables.
func FuzzLayouts(f *testing.F) {
	for _, seed := range []string{"H2024\näb12\nT1", "a,x,\n,1,2\nk,3,4\na,y\n,1\n", "H,1\na,x\nk,1\nH,2\nx,a\nT,1\n"} {
		f.Add(seed)
	}
	const lines = "skip_lines = '^H'\nfooter = '^T,?(?P<rows>\\d*)'\nskip_footer = 1\n"
	const cross = "unpivot = { name = \"b\", value = \"c\" }\n"
	tables := []*model.Table{
		filetest.Source(f, lines+`format = "fixed"`,
			column("a", `"1-2"`), `{ name = "b", type = "int", from = "3-5" }`, column("c", `"#cell(1,2-5)"`)),
		filetest.Source(f, "format = \"fixed\"\nheader = [1, 3]", column("a", `"2"`)),
		filetest.Source(f, lines+cross, "a", "b", "c", column("d", `"#cell(1,2)"`)),
		filetest.Source(f, cross+"header = [1, 2]", abc...),
		filetest.Source(f, "header = [1, 2]\nunpivot = { name = [\"b\", \"c\"], value = \"d\" }", column("a", "1"), "b", "c", "d"),
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, table := range tables {
			_, _ = checkRows(t, table, content)
		}
	})
}

func FuzzArchives(f *testing.F) {
	f.Add(filetest.Gzip(f, "a\n1\n"))
	f.Add(filetest.Zip(f, "a.csv", "a\n1\n", `b\c.gz`, filetest.Gzip(f, "a\n2\n")))
	table := filetest.Source(f, "max_unpacked_mb = 1", "a")
	f.Fuzz(func(t *testing.T, content string) { _, _ = checkRows(t, table, content) })
}

func FuzzParquet(f *testing.F) {
	for _, name := range []string{"pyarrow", "duckdb", "int96"} {
		f.Add(parquetFile(f, name))
	}
	table := filetest.Source(f, "format = \"parquet\"\nunpivot = { name = \"b\", value = \"c\" }", "Id", "b", "c")
	f.Fuzz(func(t *testing.T, content string) { _, _ = checkRows(t, table, content) })
}

// FuzzDigitMask wants every digit of a number to be shown, in its order.
func FuzzDigitMask(f *testing.F) {
	f.Add(`[Red]"K-"000\.00;@`, uint64(1067))
	f.Fuzz(func(t *testing.T, code string, number uint64) {
		digits := strconv.FormatUint(number, 10)
		shown := style{mask: digitMask(code)}.show(digits)
		if shown != "" && !regexp.MustCompile("(?s)"+strings.Join(strings.Split(digits, ""), ".*")).MatchString(shown) {
			t.Errorf("%s is shown as %q", digits, shown)
		}
	})
}

func FuzzWorkbook(f *testing.F) {
	for _, seed := range []string{
		`<row r="2"><c r="A2" s="1"><v>45323.5</v></c><c r="XFD2" t="s"><v>1</v></c></row>`,
		`<row><c t="inlineStr"><is><t>_x0000__xD83D_</t></is></c><c s="3"><f/><v>1e308</v></c></row>`,
		`<row><c><v>1</v></c></row><row><c/><c><v>2</v></c></row><mergeCell ref="A2:B9"/><x:mergeCell ref='$A$3:A1'/>`,
		`</c><row r="-1"><c r="A0" s="-1" t="b"><v>`, workbookWith(f, ""),
	} {
		f.Add(seed)
	}
	table := filetest.Source(f, `format = "xlsx"`, "a")
	f.Fuzz(func(t *testing.T, content string) {
		_, _ = checkRows(t, table, content)
		_, _ = checkRows(t, table, workbookWith(t, content))
	})
}

func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{
		`{"a": ["\"[", {}]}`, "<?xml encoding='latin1'?><a>\xE4</a>", "\xFE\xFF\xD8\x00", "<?xml encoding='none'?>", "[\\",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, format := range []model.Format{model.JSON, model.XML} {
			documents, _ := NewFile("f.jsonl", strings.NewReader(content)).Documents(format, "")
			for _, d := range documents {
				if !utf8.ValidString(d.Text) || strings.Contains(d.Text, "\x00") {
					t.Errorf("a document is %q", d.Text)
				}
			}
		}
	})
}
