package ingest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

func TestMessagesQuoteNoSensitiveValue(t *testing.T) {
	const salary = `{ name = "salary", type = "int", sensitive = true }`
	columns := []string{"id", "role", salary}
	for name, c := range map[string]readCase{
		"no header":    {"", columns, "Lenz,Role,4711\n", []string{`line 1 lacks "id", "salary"; it has "***", "Role", "***"`}},
		"later header": {"", columns, "id,role,salary\nid,role,Lenz\n", []string{`line 2 lacks "salary"`}},
		"moved column": {"", []string{"id", salary, column("x", "3")}, "id,salary,x\nid,salary,Lenz\n", []string{`"***" as field 3`}},
		"footer":       {`footer = '(?P<rows>\d+)$'`, columns, "id,role,salary\n1,a,4711\n", []string{"states *** rows"}},
		"entity":       {"", columns, workbookWith(t, "<row><c><v>&Lenz </v></c></row>"), []string{"is damaged"}},
		"string":       {"", columns, workbookWith(t, `<row><c t="s"><v>Lenz</v></c></row>`), []string{"shared string"}},
	} {
		got := strings.Join(read(filetest.Source(t, c.settings, c.columns...), c.content, false), "\n")
		if !strings.Contains(got, c.want[0]) || strings.Contains(got, "Lenz") || strings.Contains(got, "4711") {
			t.Errorf("%s: got %s", name, got)
		}
	}

	var flaw error
	table := filetest.Source(t, "format = \"xml\"\nrows = \"/r\"", columns...)
	require.NoError(t, ReadDocuments(strings.NewReader("<r>&Lenz </r>"), "in.xml", table, func(_ *File, d Document) error {
		flaw = d.Flaw
		return nil
	}))
	require.EqualError(t, flaw, "not well-formed on line 1: ***")
}
