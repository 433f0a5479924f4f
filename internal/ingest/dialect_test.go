package ingest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

// column declares a text column with a `from`, given as TOML.
func column(name, from string) string {
	return fmt.Sprintf(`{ name = %q, type = "nvarchar(50)", from = %s }`, name, from)
}

// readCase is a file, the source that it is read as, and the lines that read gives for it.
type readCase struct {
	settings string
	columns  []string
	content  string
	want     []string
}

func runCases(t *testing.T, cases map[string]readCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			expect(t, read(filetest.Source(t, c.settings, c.columns...), c.content, false), c.want...)
		})
	}
}

var ab, abc = []string{"a", "b"}, []string{"a", "b", "c"}

func TestDialects(t *testing.T) {
	const escape = `escape = '\'`
	runCases(t, map[string]readCase{
		"long separator":      {`separator = "^!"`, ab, "a^!b\nx^y!^!\"1^!2\"\n", []string{"2: x^y!|1^!2"}},
		"enclosed separator":  {"header = false", ab, "1~|~x\n2~|~y\n", []string{`error: at both "|" and "~|~"`}},
		"other quote":         {`quote = "'"`, ab, "a,b\n'it''s, so',\"x\n", []string{`2: it's, so|"x`}},
		"no quote":            {"quote = false", ab, "a,b\n\"1,2\"\n", []string{`2: "1|2"`}},
		"escapes in quotes":   {escape, ab, "a,b\n" + `"5\" \\ \"x\",\"y\"","C:\dir"`, []string{`2: 5" \ "x","y"|C:\dir`}},
		"escapes outside":     {escape, abc, "a,b,c\n" + `1\,5\t,\N,\\N` + "\n2,x\\\r\ny,z\\", []string{"2: 1,5\t||\\N", "3: 2|x\r\ny|z\\"}},
		"escape not declared": {"", ab, "a,b\n1,\"5\\\" x\"\n2,\"C:\\\"\n", []string{`2: malformed 1,"5\" x"`, `3: 2|C:\`}},
		"guarded zeros": {
			"", abc, "a,b,c\n" + `="007","=""008""",="0,9"` + "\n" + `="a"&"b",=",=1`,
			[]string{"2: 007|008|0,9", `3: ="a"&"b"|="|=1`},
		},
		"like an export":    {"quote = false", ab, "a,b,Return_Reasons\n\"1,2,x\"\n", []string{`2: "1|2`}},
		"note of separator": {"header = false", ab, "sep=;\n1;2\n", []string{"2: 1|2"}},
	})
}

func TestEscapeIsHinted(t *testing.T) {
	rows, _ := checkRows(t, filetest.Source(t, "", ab...), "a|b\n1|\"3/4\\\"\"\n2|\"x\"\n")
	if len(rows) != 2 || len(rows[0].Faults) != 1 || rows[0].Faults[0].Message != openQuote+escapeHint {
		t.Errorf("got %v", rows)
	}
}

func TestJoinedFiles(t *testing.T) {
	const first = "a,b,c\n1,x,y\n"
	optional := []string{"a", "b", `{ name = "c", type = "int", optional = true }`}
	dated := []string{"a", "b", column("year", `"#cell(1,2)"`)}
	runCases(t, map[string]readCase{
		"byte-order mark":  {"", abc, first + "\uFEFF\"a\",b,c\n2,x,y\n", []string{"2: 1|x|y", "4: 2|x|y"}},
		"another order":    {"", abc, first + "C,A, b\ny,2,x\n", []string{"2: 1|x|y", "4: 2|x|y"}},
		"another column":   {"", abc, first + "d,a,b,c\n0,2,x,y\n", []string{"2: 1|x|y", "4: 2|x|y"}},
		"optional is gone": {"", optional, first + "b,a\nx,2\n", []string{"2: 1|x|y", "4: 2|x|NULL"}},
		"column is gone":   {"", abc, first + "a,d,b\n2,y,x\n", []string{"2: 1|x|y", `error: the header on line 3 lacks "c"`}},
		"by position":      {"", []string{column("a", "1")}, first + "b,a,c\n", []string{"2: 1", `error: line 3 has "b" as field 1`}},
		"names as values":  {"", abc, first + "2,b,c\n", []string{"2: 1|x|y", "3: 2|b|c"}},
		"grades":           {"", abc, first + "2,A,B\n", []string{"2: 1|x|y", "3: 2|A|B"}},
		"one column":       {"", []string{"a"}, "a\na\n\uFEFFa\n2\n", []string{"2: a", "4: 2"}},
		"without a header": {"header = false", ab, "1,x\n\uFEFF2,y\n", []string{"1: 1|x", "2: 2|y"}},
		"each with its own": {
			"skip_lines = '^Year'", dated, "Year,2023\na,b\n1,x\nYear,2024\na,b\n2,y\n",
			[]string{"3: 1|x|2023", "6: 2|y|2024"},
		},
	})
}

func TestLinesThatAreNoData(t *testing.T) {
	const footer = "footer = '^END;(?P<rows>\\d+)$'\n"
	const records = "header = false\nskip_lines = '^[HT];'\nfooter = '^T;(?P<rows>\\d+)$'"
	runCases(t, map[string]readCase{
		"rulers and titles": {
			`skip_lines = ['^-+$', '^Page']`, ab, "Page \"1\n--\na;b\n1;x\n-- \nPage 2\na;b\n2;y\n",
			[]string{"4: 1|x", "8: 2|y"},
		},
		"within a field":     {`skip_lines = '^-+$'`, ab, "a;b\n1;\"x\n--\ny\"\n", []string{"2: 1|x\n--\ny"}},
		"footer":             {footer, ab, "a;b\n1;x\n2\nEND;002;;\r\n\n\x1A", []string{"2: 1|x", "3: malformed 2"}},
		"footer and no rows": {footer, abc, "a;b;c\nEND;0\n", nil},
		"footer and a total": {footer + "skip_footer = 1", ab, "a;b\n1;x\nSum;1\nEND;1\n", []string{"2: 1|x"}},
		"cut":                {footer, ab, "a;b\n1;x\n2;y", []string{"2: 1|x", "error: the last line, 3, does not match the footer"}},
		"cut to the header":  {footer, ab, "a;b\n", []string{"error: no line matches the footer"}},
		"short":              {footer, ab, "a;b\n1;x\nEND;2\n", []string{"2: 1|x", "error: line 3 states 2 rows, but the file has 1"}},
		"skipped footer":     {records, abc, "H;1\n1;x;y\nT;1\n", []string{"2: 1|x|y"}},
		"rows after it":      {records, abc, "H;1\nT;1\n1;x;y\n", []string{"error: the last line, 3, does not match"}},
		"records, no rows":   {records, abc, "H;1\nT;0\n", nil},
		"cell":               {"", []string{"a", column("y", `"#cell(1,3)"`)}, "x;;2024\na;b\n1;2\n", []string{"3: 1|2024"}},
		"blank cell":         {"", []string{"a", column("y", `"#cell(1,2)"`)}, "x;;2024\na;b\n1;2\n", []string{"error: no value at #cell(1,2)"}},
		"cell among rows":    {"", []string{"a", column("y", `"#cell(2,2)"`)}, "a;b\n1;2\n", []string{"error: must be above the rows"}},
	})
}

func TestFixedWidth(t *testing.T) {
	const fixed = "format = \"fixed\"\ntrim = false\n"
	columns := []string{column("a", `"1-2"`), column("b", `"3-6"`), `{ name = "c", type = "int", from = "7-9" }`}
	const two = "A1\"x, 001\nA2Größ002\n"
	sound := []string{`1: A1|"x, |001`, "2: A2|Größ|002"}
	runCases(t, map[string]readCase{
		"characters":      {fixed, columns, two, sound},
		"blanks dropped":  {fixed, columns, two + "A3x", append(sound[:2:2], "3: A3|x|")},
		"cut in a number": {fixed, columns, two + "A3x   00", append(sound[:2:2], "3: malformed A3x   00")},
		"pushed over":     {fixed, columns, two + "A3xxxxx003", append(sound[:2:2], "3: malformed A3xxxxx003")},
		"most are cut":    {fixed, columns, "A1x   1\nA2x   2\n", []string{"1: malformed A1x   1", "2: malformed A2x   2"}},
		"most are long":   {fixed, columns, "A1xxxxx001\nA2xxxxx002\n", []string{"1: malformed A1xxxxx001", "2: malformed A2xxxxx002"}},
		"no line ends":    {fixed, columns, "A1x   001A2y   002", []string{"error: line 1 has 18 characters, but a record has 9"}},
		"one line end":    {fixed + "header = true", columns, "NoNameQtyA1x   001\n", []string{"error: a line end after each record"}},
		"padded record":   {fixed, columns, "A1x   001" + strings.Repeat(" ", 71), []string{"1: A1|x   |001"}},
		"header":          {fixed + "header = true", columns, "NoNameQty\nA1x   001\nNoNameQty\n", []string{"2: A1|x   |001"}},
		"records": {
			fixed + "skip_lines = '^H'\nfooter = '^T(?P<rows>\\d+)'", append(columns[:1:1], column("d", `"#cell(1,2-5)"`)),
			"H2024\nA1\nT01\n", []string{"2: A1|2024"},
		},
		"workbook": {fixed, columns, workbookWith(t, ""), []string{`error: the source has format = "fixed"`}},
	})
	expect(t, read(filetest.Source(t, fixed, columns...), "a;b;c;_Reasons\nA1;x;1;why\n", true), "2: A1|x|1")
}

func TestTallHeadersAndCrossTables(t *testing.T) {
	const tall, cross = "header = [1, 2]\n", `unpivot = { name = "b", value = "c" }`
	groups := []string{"a", column("plan", `["Plan", "Q2"]`), column("actual", `["Actual", "Q2"]`)}
	runCases(t, map[string]readCase{
		"groups run on":     {tall, groups, "a,Actual,,Plan,\n,Q1,Q2,Q1,Q2\nK,1,2,3,4\n", []string{"3: K|4|2"}},
		"name below":        {tall, groups, ",Plan,Actual\na,Q2,Q2\nK,1,2\n", []string{"3: K|1|2"}},
		"name after groups": {tall, groups, "Plan,Actual,\nQ2,Q2,a\n1,2,K\n", []string{"3: K|1|2"}},
		"joined":            {tall, groups, "a,Plan,Actual\n,Q2,Q2\nK,1,2\na,Actual,Plan\n,Q2,Q2\nL,2,1\n", []string{"3: K|1|2", "6: L|1|2"}},
		"group is missing": {
			tall, groups, "a,Plan,\n,Q1,Q2\nK,1,2\n",
			[]string{`error: lacks "Actual / Q2"; it has "a", "Plan / Q1", "Plan / Q2"`},
		},
		"name is ambiguous": {tall, []string{"a", "Q2"}, "a,Plan,Actual\n,Q2,Q2\n", []string{`error: "Q2" more than once`}},
		"cross table": {
			cross, abc, "Jan,a,Feb,\n1,K,,\n2,L\n3,M,4,5\n",
			[]string{"2: K|Jan|1", "2: K|Feb|", "3: malformed 2,L", "4: M|Jan|3", "4: M|Feb|4", "4: M|NULL|5 !c"},
		},
		"crossed, joined":  {cross, abc, "a,Jan\nK,1\na,Feb,Mar\nK,2,3\n", []string{"2: K|Jan|1", "4: K|Feb|2", "4: K|Mar|3"}},
		"nothing to cross": {cross, abc, "a\nK\n", []string{"error: no column to unpivot"}},
		"tall, one name":   {tall + cross, abc, "a,Plan,\n,Q1,Q2\nK,1,2\n", []string{"3: K|Plan Q1|1", "3: K|Plan Q2|2"}},
		"tall, two names": {
			tall + `unpivot = { name = ["b", "c"], value = "d" }`, []string{"a", "b", "c", "d"},
			"a,Plan,\n,Q1,Q2\nK,1,2\n", []string{"3: K|Plan|Q1|1", "3: K|Plan|Q2|2"},
		},
	})
}
