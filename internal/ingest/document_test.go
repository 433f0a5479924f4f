package ingest

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/etlgen/etlgen/generator/model"
)

func TestDocuments(t *testing.T) {
	const wide = `<?xml version="1.0" encoding="UTF-16"?><a>ä</a>`
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(wide)
	brackets := `["` + strings.Repeat(`[\"`, 200) + `"]`
	for _, c := range []struct {
		name, content string
		want          []string
	}{
		{"a.json", "\uFEFF{\"a\": \"ä\"", []string{`{"a": "ä"`, "error: on line 1: unexpected end"}},
		{"a.jsonl", "{}\n\r\n[1,]", []string{"{}", "[1,]", "error: on line 3"}},
		{"a.json", "{\n\"\xE4\"}", []string{"error: line 2 is not valid UTF-8"}},
		{"a.json", strings.Repeat("[", 101), []string{"error: the limit of 100 levels"}},
		{"a.json", "{\n}[1] null\n{}\n", []string{"{\n}", "[1]", "\n{}"}},
		{"a.json", "{}\n{}\n{,}\n{}", []string{"{}", "\n{}", "\n{,}\n{}", "error: on line 3"}},
		{"a.jsonl", "null\r\n{}\n", []string{"{}"}},
		{"a.json", brackets, []string{brackets}},
		{"a.xml", "<?xml version='1.0' encoding='ISO-8859-15'?><a>\xA4</a>", []string{"<?xml version='1.0' encoding='ISO-8859-15'?><a>€</a>"}},
		{"a.xml", "<a>\n</b>", []string{"<a>\n</b>", "error: on line 2: element <a> closed by </b>"}},
		{"a.xml", "", []string{"", "error: there is no element"}},
		{"a.xml", utf16, []string{wide}},
		{"a.xml", wide, []string{wide}},
		{"a.xml", strings.Repeat("<a>", 101), []string{"error: the limit of 100 levels"}},
	} {
		format := model.JSON
		if c.name == "a.xml" {
			format = model.XML
		}
		var got []string
		documents, err := NewFile(c.name, strings.NewReader(c.content)).Documents(format, "")
		if err != nil {
			got = []string{"error: " + err.Error()}
		}
		for _, d := range documents {
			if got = append(got, d.Text); d.Flaw != nil {
				got = append(got, "error: "+d.Flaw.Error())
			}
		}
		expect(t, got, c.want...)
	}
}
