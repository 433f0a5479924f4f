package tsql_test

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/tsql"
)

var awkward = []string{"", "a", "a]b", `"]"`, "it's", "$(x)", "$$((", "Größe 😀", "a\nGO\r\n", "\\\n", "\x00", "--", "/*",
	strings.Repeat("x\n", 2100)}

// FuzzIdent holds that a quoted name is one token, which spells the name.
func FuzzIdent(f *testing.F) {
	for _, s := range awkward {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if code := tsql.Code(tsql.Ident(name).String()); len(code) != 1 || code[0].Kind != tsql.Quoted || code[0].Name() != name {
			t.Fatalf("%q reads back as %v", name, code)
		}
		if fitted := tsql.Fit(name); tsql.Length(string(fitted)) > tsql.MaxName || len(name) <= tsql.MaxName && string(fitted) != name {
			t.Fatalf("%q is fitted to %q", name, fitted)
		}
	})
}

// FuzzText holds that a literal spells its text, on one line and without a sqlcmd variable.
func FuzzText(f *testing.F) {
	for _, s := range awkward {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		literal := tsql.Text(text).String()
		var read strings.Builder
		for _, token := range tsql.Code(literal) {
			if token.Kind == tsql.String {
				read.WriteString(strings.ReplaceAll(token.Text[2:len(token.Text)-1], "''", "'"))
			} else if code, err := strconv.Atoi(token.Text); err == nil {
				read.WriteRune(rune(code))
			}
		}
		for _, sql := range []string{literal, tsql.Comment(text).String()} {
			if strings.ContainsAny(sql, "\r\n") || strings.Contains(sql, "$(") {
				t.Fatalf("%q is spelled %s", text, sql)
			}
		}
		if read.String() != text {
			t.Fatalf("%q reads back as %q", text, read.String())
		}
	})
}

func TestIndentLeavesStringsAndNames(t *testing.T) {
	if got := tsql.Indent("a\n 'b\nc' [d\ne]\n\nf", 2); got != "a\n   'b\nc' [d\ne]\n\n  f" {
		t.Errorf("got %q", got)
	}
}

func TestParsePath(t *testing.T) {
	for name, want := range map[string]string{
		"dbo.T": "[dbo].[T]", `srv.db.[a.b]."c""d"`: `[srv].[db].[a.b].[c"d]`, "db..T": "[db]..[T]", "[a]]b]": `"a]b"`,
		"": "", "a b": "", "a.": "", "a.b.c.d.e": "", "a;b": "", "[a": "",
	} {
		if path, err := tsql.ParsePath(name); path.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %s, %v; want %s", name, path, err, want)
		}
	}
}

func TestParseType(t *testing.T) {
	for declaration, want := range map[string]string{
		"NVARCHAR( max )": "nvarchar(max)", "decimal(12, 2)": "decimal(12,2)", "numeric(9)": "numeric(9,0)", "time": "time(7)",
		"char(8000)":  "char(8000)",
		"nchar(4001)": "", "char(max)": "", "varchar": "", "decimal": "", "decimal(39)": "", "time(8)": "", "int(4)": "", "binary(4)": "",
		"varchar(5": "",
	} {
		if got, err := tsql.ParseType(declaration); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q gives %s, %v; want %s", declaration, got, err, want)
		}
	}
}
