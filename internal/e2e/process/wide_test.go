package process

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

// wide deploys a source with a key and as many more columns as can be, whose types repeat.
func wide(t *testing.T, types ...string) *etltest.Process {
	columns := `{ name = "Id", type = "int" }`
	for i := range widest {
		columns += fmt.Sprintf(`, { name = "C%d", type = %q }`, i, types[i%len(types)])
	}
	return etltest.Deploy(t, "[source.Wide]\ndelivery = \"delta\"\nkey = [\"Id\"]\ncolumns = ["+columns+"]")
}

// widest is how many columns a table can have beside a key.
const widest = 505

func filled(id string, values ...string) []string {
	return append([]string{id}, slices.Repeat(values, widest)[:widest]...)
}

// Row 2 fits in E1 but not in T1, where each text stands twice. Row 3 fits in neither.
func TestRowsThatDoNotFitInAPageAreRejectedAlone(t *testing.T) {
	p := wide(t, "nvarchar(50)")
	p.Deliver("Wide", [][]string{
		filled("1", "ab"), filled("2", "abcdef"), filled("3", strings.Repeat("x", 40)),
	}, delivery.Options{})
	p.Run(run.Options{})
	p.Expect("SELECT Id, C504 FROM T2.Wide", "1|ab")
	p.Expect("SELECT RowNumber, RuleName FROM etl.Error WHERE Message LIKE N'%8,060 bytes%' ORDER BY RowNumber", "3|malformed",
		"4|malformed")
}

func TestSelectedRowsThatDoNotFitAreRejectedAlone(t *testing.T) {
	columns, selected := `{ name = "Id", type = "int" }`, "Id"
	for i := range 320 {
		columns, selected = columns+fmt.Sprintf(`, { name = "C%d", type = "nvarchar(50)" }`, i), selected+fmt.Sprintf(", V AS C%d", i)
	}
	p := etltest.Deploy(t, fmt.Sprintf(`[target.Wide]
delivery = "delta"
key = ["Id"]
select = "SELECT %s FROM (VALUES (1, N'ab'), (2, REPLICATE(N'x', 40))) AS v (Id, V)"
columns = [%s]`, selected, columns))
	p.Run(run.Options{})
	p.Expect("SELECT Id, C319 FROM L2.Wide", "1|ab")
	p.Expect("SELECT BusinessKey, RuleName FROM etl.Error WHERE Message LIKE N'%8,060 bytes%'", "2|malformed")
}

func TestItemsThatDoNotFitAreRejectedAlone(t *testing.T) {
	columns, short, long := `{ name = "Id", type = "int" }`, `{"Id": 1`, `{"Id": 2`
	for i := range 320 {
		columns += fmt.Sprintf(`, { name = "C%d", type = "nvarchar(50)" }`, i)
		short, long = short+fmt.Sprintf(`, "C%d": "ab"`, i), long+fmt.Sprintf(`, "C%d": %q`, i, strings.Repeat("x", 40))
	}
	p := etltest.Deploy(t, "[source.Wide]\nformat = 'json'\ndelivery = 'delta'\nkey = 'Id'\nrows = 'items'\ncolumns = ["+columns+"]")
	path := filepath.Join(t.TempDir(), "wide.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"items": [`+short+"}, "+long+"}]}"), 0o600))
	p.Ingest("Wide", path, delivery.Options{})
	require.True(t, p.Run(run.Options{})[0].Succeeded())
	p.Expect("SELECT Id, C319 FROM T2.Wide", "1|ab")
	p.Expect("SELECT BusinessKey, RuleName FROM etl.Error WHERE Message LIKE N'%8,060 bytes%'", "2|malformed")
	p.Expect("SELECT COUNT(C0) FROM E1.Wide", "1")
}

// SQL Server allows a select list 65,535 names and constants, counted after it has expanded the aliases.
func TestTheWidestTableCompiles(t *testing.T) {
	p := wide(t, "int", "decimal(9,2)", "bit", "real", "tinyint")
	p.Deliver("Wide", [][]string{filled("1", "+5", "1.5", "j", ".5", "7")}, delivery.Options{})
	p.Run(run.Options{})
	p.Expect("SELECT C500, C501, C502, C503, C504 FROM T2.Wide", "5|1.50|1|0.5|7")
}
