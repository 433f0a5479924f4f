package process

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

// wide deploys a source with a key and so many more columns, whose types repeat.
func wide(t *testing.T, count int, types ...string) *etltest.Process {
	columns := `{ name = "Id", type = "int" }`
	for i := range count {
		columns += fmt.Sprintf(`, { name = "C%d", type = %q }`, i, types[i%len(types)])
	}
	return etltest.Deploy(t, "[source.Wide]\ndelivery = \"delta\"\nkey = [\"Id\"]\ncolumns = ["+columns+"]")
}

func filled(id string, count int, values ...string) []string {
	return append([]string{id}, slices.Repeat(values, count)[:count]...)
}

// Row 2 fits in E1 but not in T1, where each text stands twice. Row 3 fits in neither.
func TestRowsThatDoNotFitInAPageAreRejectedAlone(t *testing.T) {
	const count = 505
	p := wide(t, count, "nvarchar(50)")
	p.Deliver("Wide", [][]string{
		filled("1", count, "ab"), filled("2", count, "abcdef"), filled("3", count, strings.Repeat("x", 40)),
	}, ingest.Options{})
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

// SQL Server allows a select list 65,535 names and constants, counted after it has expanded the aliases.
func TestTheWidestTableCompiles(t *testing.T) {
	const count = 505
	p := wide(t, count, "int", "decimal(9,2)", "bit", "real", "tinyint")
	p.Deliver("Wide", [][]string{filled("1", count, "+5", "1.5", "j", ".5", "7")}, ingest.Options{})
	p.Run(run.Options{})
	p.Expect("SELECT C500, C501, C502, C503, C504 FROM T2.Wide", "5|1.50|1|0.5|7")
}
