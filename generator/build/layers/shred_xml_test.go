package layers

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

var xmlCall = regexp.MustCompile(`\.(nodes|query|value|exist)\(N'((?:[^']|'')*)'.*?(?: AS \[(\w+)\])?$`)

// xmlPaths evaluates the paths of a generated statement with an XPath library. It says nothing about the SQL around them.
type xmlPaths struct {
	*testing.T
	namespaces map[string]string
}

func (p xmlPaths) find(from *xmlquery.Node, path string) []*xmlquery.Node {
	compiled, err := xpath.CompileWithNS(strings.ReplaceAll(path, "''", "'"), p.namespaces)
	if err != nil {
		p.Fatalf("%s: %v", path, err)
	}
	return xmlquery.QuerySelectorAll(from, compiled)
}

// rows spells each innermost node as the values of its levels, with ! and a name for each test of a fault that is met.
func (p xmlPaths) rows(nodes []*xmlquery.Node, levels []*xmlLevel, outer string) (rows []string) {
	for _, node := range nodes {
		row := outer
		var inner []*xmlquery.Node
		for _, field := range levels[0].Fields {
			switch call := xmlCall.FindStringSubmatch(string(field)); {
			case call[1] == "query":
				inner = p.find(node, call[2])
			case len(p.find(node, call[2])) == 0:
			case call[3] == "HasInner":
			case call[1] == "exist" && len(p.find(node, "self::*["+strings.Join(levels[0].AnyFault, " or ")+"]")) == 0:
			case call[1] == "value":
				row += "|" + p.find(node, call[2])[0].InnerText()
			default:
				row += "!" + call[3]
			}
		}
		if len(levels) == 1 {
			rows = append(rows, row[1:])
		}
		rows = append(rows, p.rows(inner, levels[1:], row)...)
	}
	return rows
}

func checkXMLPaths(t *testing.T, table *model.Table, file string, count int, first, last string) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	document, err := xmlquery.Parse(strings.NewReader(string(content)))
	if err != nil {
		t.Fatal(err)
	}
	s, err := shredXML(table)
	if err != nil {
		t.Fatal(err)
	}
	p := xmlPaths{t, table.Source.Namespaces}
	if len(p.find(document, string(s.Root))) != 1 {
		t.Errorf("the document has no %s", s.Root)
	}
	rows := p.rows(p.find(document, xmlCall.FindStringSubmatch(string(s.Levels[0].Nodes))[2]), s.Levels, "")
	if len(rows) != count || rows[0] != first || rows[count-1] != last {
		t.Errorf("got %d rows: %.2000s", len(rows), strings.Join(rows[max(0, len(rows)-8):], "\n"))
	}
}

func TestXMLPathsOfTheExample(t *testing.T) {
	project, err := model.Load(os.DirFS("../../../examples/xml/metadata"), "")
	if err != nil {
		t.Fatal(err)
	}
	const notice, header = "../../../examples/xml/deliveries/notice-1.xml", "Süd-Express|2024-03-04T08:15:00+01:00|"
	checkXMLPaths(t, project.Source("Shipment"), notice, 2, header+"1001|Köln", header+"1002|Graz")
	checkXMLPaths(t, project.Source("Parcel"), notice, 5, "1001|1.179|kg|Nuts & bolts", "1002|3|lb|Valve!Nested5")
}

const realXML = `
[source.Rate]
delivery = "delta"
key = ["Day", "Currency"]
format = "xml"
namespaces = { g = "http://www.gesmes.org/xml/2002-08-01", e = "http://www.ecb.int/vocabulary/2002-08-01/eurofxref" }
rows = ["/g:Envelope/e:Cube/e:Cube", "e:Cube"]
columns = [
  { name = "Day", type = "date", from = "@time", level = 1 },
  { name = "Currency", type = "char(3)", from = "@currency" },
  { name = "Rate", type = "decimal(12,5)", from = "@rate" },
]

[source.Statement]
delivery = "delta"
key = ["Id"]
format = "xml"
namespaces = { "" = "urn:iso:std:iso:20022:tech:xsd:camt.053.001.02" }
rows = ["/Document/BkToCstmrStmt/Stmt"]
columns = [
  { name = "Id", type = "nvarchar(35)" },
  { name = "Closing", type = "money", from = "Bal[Tp/CdOrPrtry/Cd = 'CLBD']/Amt" },
  { name = "Currency", type = "char(3)", from = "Ntry/Amt/@Ccy" },
  { name = "Day", type = "date", from = "Bal/Dt/Dt" },
]

[source.InvoiceLine]
delivery = "delta"
key = ["Invoice", "Line"]
format = "xml"
rows = ["/u:Invoice", "a:InvoiceLine"]
columns = [
  { name = "Invoice", type = "nvarchar(20)", from = "b:ID", level = 1 },
  { name = "Line", type = "nvarchar(50)", from = "b:ID" },
  { name = "Price", type = "money", from = "a:Price/b:PriceAmount" },
]
[source.InvoiceLine.namespaces]
u = "urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
a = "urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
b = "urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2"
`

func TestXMLPathsOfRealFiles(t *testing.T) {
	project, err := model.Load(fstest.MapFS{"m.toml": {Data: []byte(realXML)}}, "")
	if err != nil {
		t.Fatal(err)
	}
	checkXMLPaths(t, project.Source("Rate"), testdb.Shared(t, "xml/eurofxref-hist-90d.xml"), 1952,
		"2018-06-11|USD|1.179", "2018-03-14|ZAR|14.5494")
	checkXMLPaths(t, project.Source("Statement"), testdb.Shared(t, "xml/camt053.v2.multi.statement.xml"), 2,
		"253EURNL26VAYB8060476890|27.00|EUR|2014-12-30!Twice4", "254EURNL26VAYB8060476890|20.00|EUR|2014-12-30!Twice4")
	checkXMLPaths(t, project.Source("InvoiceLine"), testdb.Shared(t, "xml/xrechnung-01.01a-ubl.xml"), 2,
		"123456XX|Zeitschrift [...]|288.79", "123456XX|Porto + Versandkosten|26.07")
}
