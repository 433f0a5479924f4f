package ingest

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/model"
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
		"1,2,3\n", "1,\"a\r\nb\",\"\"\"\"\r", "1,\"open\n2,x,y\n3,5\",z", "\"a\" b, \"c\" ,\x00\n,,\n\x1A", "\xFF\xFEa\x00", "1;2|3\t4\n\"", "a,b,c\n1,2,3,\n4,5,6,",
	} {
		f.Add(seed)
	}
	named := source(f, "", "a", "b", "c")
	others := []*model.Table{named, source(f, "header = false\nskip_footer = 1", "a", "b"), source(f, "header = 2", `{ name = "a", type = "int", from = 1 }`)}
	f.Fuzz(func(t *testing.T, body string) {
		for _, table := range others {
			_, _ = checkRows(t, table, body)
		}
		// No text swallows the sound lines after it.
		rows, err := checkRows(t, named, "a,b,c\n0,0,0\n"+body+"\nlast,1,2\n")
		if err == nil && (len(rows) < 2 || rows[len(rows)-1].Values[0].String != "last") {
			t.Errorf("the last line is lost: %v", rows)
		}
		for i := 1; i < len(rows); i++ {
			if rows[i].Number <= rows[i-1].Number {
				t.Errorf("line %d follows line %d", rows[i].Number, rows[i-1].Number)
			}
		}
	})
}

func FuzzWorkbook(f *testing.F) {
	for _, seed := range []string{
		`<row r="2"><c r="A2" s="1"><v>45323.5</v></c><c r="XFD2" t="s"><v>1</v></c></row>`,
		`<row><c t="inlineStr"><is><t>_x0000__xD83D_</t></is></c><c s="3"><f/><v>1e308</v></c></row>`,
		`</c><row r="-1"><c r="A0" s="-1" t="b"><v>`, workbookWith(f, ""),
	} {
		f.Add(seed)
	}
	table := source(f, `format = "xlsx"`, "a")
	f.Fuzz(func(t *testing.T, content string) {
		_, _ = checkRows(t, table, content)
		_, _ = checkRows(t, table, workbookWith(t, content))
	})
}

func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{`{"a": ["\"[", {}]}`, "<?xml encoding='latin1'?><a>\xE4</a>", "\xFE\xFF\xD8\x00", "<?xml encoding='none'?>", "[\\"} {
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
