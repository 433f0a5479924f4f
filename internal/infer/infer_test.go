package infer

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// propose also holds the proposal to being valid metadata.
func propose(t *testing.T, fileName, content string) (string, error) {
	t.Helper()
	return proposeFrom(t, "S", fileName, content)
}

// proposeFrom takes pairs of a file's name and its content.
func proposeFrom(t *testing.T, name string, pairs ...string) (string, error) {
	t.Helper()
	var files []Input
	for i := 0; i < len(pairs); i += 2 {
		files = append(files, Input{File: ingest.NewFile(pairs[i], strings.NewReader(pairs[i+1]))})
	}
	p, err := Deliveries(files, name, model.Source{})
	if err != nil {
		return "", err
	}
	if _, err := model.Load(fstest.MapFS{"s.toml": {Data: []byte(p.String())}}, ""); err != nil {
		t.Fatalf("%v\nin:\n%s", err, p)
	}
	return p.String(), nil
}

func expectParts(t *testing.T, fileName, content string, parts ...string) {
	t.Helper()
	got, err := propose(t, fileName, content)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q: %s is not in\n%s%v", content, part, got, err)
		}
	}
}

func TestTypes(t *testing.T) {
	for values, want := range map[string]string{
		"1|-20|":                               `"int" }`,
		"123456789":                            `"bigint" }`,
		"01067|80331":                          `"nvarchar(20)" }`,
		"+4930123|+4940123":                    `"nvarchar(20)" }`,
		"1.5|.25|3":                            `"decimal(19,2)" }`,
		"1.234,5|7":                            `"decimal(19,2)", decimal_separator = ",", thousands_separator = "." }`,
		"1,234,567|12":                         `"int", thousands_separator = "," }`,
		"1.5e-7|2":                             `"decimal(19,8)" }`,
		"1.5e-70|2":                            `"float" }`,
		"Jan 1 2000|Feb 29 2024":               `"date", date_format = "MMMM d yyyy" }`,
		"12-MAR-45":                            `"date", date_format = "dd-MMM-yy" }`,
		"20240105":                             `"int" }`,
		"0000-01-01":                           `"nvarchar(20)" }`,
		"03/25/2023 13:05 PM":                  `"nvarchar(50)" }`,
		"Alder|Null|null":                      `"nvarchar(20)" }`,
		strings.Repeat("0|1|", 20):             `"int" }`,
		"12E3|14E5":                            `"nvarchar(20)" }`,
		"1|n/a|-":                              `"int", null_values = ["-", "n/a"] }`,
		"DE|NA|NULL":                           `"nvarchar(20)", null_values = ["NULL"] }`,
		"ja|Nein":                              `"bit" }`,
		"0|1":                                  `"int" }`,
		"1.2.2024|2024-03-01":                  `"date", date_format = "dd.MM.yyyy" }`,
		"03/05/2023|03/25/2023 1:05 PM":        `"datetime2(0)", date_format = ["MM/dd/yyyy", "MM/dd/yyyy h:mm tt"] }`,
		"2024-02-18T10:11:12.5+01:00":          `"datetimeoffset(3)" }`,
		"2024-02-18T10:11Z|2024-02-18T10:11":   `"nvarchar(50)" }`,
		"8:30|17:45:10":                        `"time(0)" }`,
		"0E984725-C51C-4BF4-9960-E1C80E27ABA0": `"uniqueidentifier" }`,
	} {
		content := "id;v\n"
		for i, value := range strings.Split(values, "|") {
			content += fmt.Sprintf("%d;%s\n", i+1, value)
		}
		expectParts(t, "a.csv", content, `{ name = "v", type = `+want)
	}
}

func TestAmbiguityIsLeftOpen(t *testing.T) {
	expectParts(t, "a.csv", "id;d;n;y\n1;03-05-2023;1.234;01.02.03\n",
		`Ambiguous: "03-05-2023"`, `date_format = "dd-MM-yyyy"`, `date_format = "MM-dd-yyyy"`, `{ name = "d", type = "nvarchar(20)" }`,
		`Ambiguous: "1.234"`, `thousands_separator = "."`, `{ name = "n", type = "nvarchar(20)" }`, `Ambiguous: if "01.02.03"`)
	expectParts(t, "a.csv", "id;n;m\n1;1.234;2,5\n", "follows the other columns",
		`{ name = "n", type = "int", decimal_separator = ",", thousands_separator = "." }`)
	expectParts(t, "a.csv", "id;n\n1;1\n2;2\n3;3\n4;4x\n", `# type = "int" would reject 1 of 4 values, such as "4x".`)
}

func TestLayouts(t *testing.T) {
	expectParts(t, "sales_2024-03.csv", "Sales\n\nKunden-Nr.;PLZ;x;x;\n1;80331;a;b;c\n2;80333;a;b;c\nTotal;;;;\n",
		`files = "sales_{yyyy-MM}.csv"`, `skip_lines = ['^Total;;;;$']`, `key = ["KundenNr"]`, `from = "Kunden-Nr."`,
		`{ name = "PLZ", type = "nvarchar(20)" }`,
		`from = "x#2", optional = true }`, `The lines above it are dropped, such as "Sales"`, `"Column5"`)
	expectParts(t, "a.csv", "1\ta\n1\tb\n2\ta\n", "header = false", `separator = "\t"`, `key = ["Column1", "Column2"]`)
	expectParts(t, "a.csv", "Country,2019,2020\nDE,1,2\n", `from = "2020"`)
	expectParts(t, "a.csv", "amount\n1,5\n2,25\n2,25\n3\n", `key = []`,
		`"amount", type = "decimal(19,2)", decimal_separator = ","`)
}

func TestDocuments(t *testing.T) {
	expectParts(t, "a.json", `{"data": {"orders": [{"id": 1, "rate": 1.179, "tags": ["a"],
		"lines": [{"id": 1, "unit price": 2}, {"id": 2}]}]}}`,
		`rows = ["$.data.orders", "$.lines"]`, `"decimal(19,4)", from = "$.rate", level = 1`, `from = "$.\"unit price\""`,
		`key = ["LinesId"]`, "$.data.orders.tags is a list")
	expectParts(t, "a.json", `[5, 6]`, `rows = ["$"]`, `from = "#value"`)
	expectParts(t, "a.xml", `<r xmlns="urn:a" xmlns:b="urn:b"><i no="1"><b:v u="kg">2</b:v></i><i no="2"/></r>`,
		`rows = ["/r/i"]`, `namespaces = { "" = "urn:a", b = "urn:b" }`, `from = "@no"`, `from = "b:v/@u"`)
}

func FuzzProposalIsValid(f *testing.F) {
	for _, seed := range []string{
		"a,A,_b,a_E1,#file,\"x\ny\"\n1,2,3,4,5,6\n", "a;b\n", "\"", "1.234,5;1,234\n", `{"a": {"": [[1], []], "a\"b": null}, "b": {}}`,
		"H;1\nD;1;x\nD;2;y\nT;2", "a  b\n1  2\n-----\n", "u,P,,A,\n,x,y,x,y\n1,2,3,4,5", "u,Jan,Feb,Mar\nk,1,2,3", "a~|~'b'\n1~|~\"\\\"x",
		"<a xmlns='\x7F'/>", "[]", `<a xmlns="urn:x"><b xmlns=""/><c xmlns="urn:y" xml:lang="de">1</c></a>`, "<a/><b/>", `<a :="" x:y=""/>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) { _, _ = propose(t, "a", content) })
}
