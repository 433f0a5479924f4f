package process

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// Peer fault 17. SQL Server's limits on arguments, expressions and row size bite only there.
func TestWideAndNarrowTables(t *testing.T) {
	t.Parallel()
	kinds := [][2]string{{"int", "1"}, {"nvarchar(20)", "a"}, {"decimal(9,2)", "1.5"}, {"date", "2024-02-18"}}
	for _, width := range []int{1, 128, 300} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			metadata, row := "[source.Wide]\ndelivery = 'delta'\nkey = 'C0'\nskip_unchanged = true\ncolumns = [\n", []string{}
			for i := range width {
				metadata += fmt.Sprintf("{ name = 'C%d', type = '%s' },\n", i, kinds[i%len(kinds)][0])
				row = append(row, kinds[i%len(kinds)][1])
			}
			p := etltest.Deploy(t, metadata+"]")
			changed := slices.Clone(row)
			changed[width-1] = strings.Replace(changed[width-1], "1", "2", 1)
			for _, values := range [][]string{row, row, changed} {
				p.Deliver("Wide", [][]string{values}, delivery.Options{})
				if j := p.Run(run.Options{})[0]; !j.Succeeded() || j.RowsRejected > 0 {
					t.Fatalf("%+v", j)
				}
			}
			p.Expect("SELECT COUNT(*) FROM T2.Wide", "2")
		})
	}
}

const mixed = `
[source.Item]
delivery = "full"
key = ["Code"]
columns = [
  { name = "Code", type = "nvarchar(10)" },
  { name = "At", type = "datetime" },
  { name = "Day", type = "date" },
  { name = "Grade", type = "nvarchar(2)", one_of = ["A"], pattern = "[A-Za-z]" },
  { name = "Parent", type = "nvarchar(10)", references = "Item" },
]

[lookup.Grade]
values = { A = 1 }

[target.Copy]
delivery = "full"
key = ["Code"]
select = "SELECT Code, At, Grade FROM T2.Item_Current"
columns = [{ name = "Code", type = "nvarchar(10)" }, { name = "At", type = "datetime" },
	{ name = "Grade", type = "int", lookup = "Grade" }]
load = { table = "dbo.Copy", on_delete = "delete" }
`

// loadTwice sends the same rows under two session settings. The second run must find nothing changed.
func loadTwice(t *testing.T, scratch *testdb.DB, settings string) {
	scratch.Must(t, "CREATE TABLE dbo.Copy (Code nvarchar(10) COLLATE Latin1_General_CI_AS NOT NULL, At datetime, Grade int)")
	p := etltest.DeployTo(t, scratch, mixed)
	rows := [][]string{{"ä", "2010-05-18 17:17:07", "2010-05-06", "a", ""}, {"b", "2010-05-06", "", "A", "Ä"}, {"x", "", "", "", ""},
		{"X", "", "", "", ""}}
	for _, before := range []string{settings, ""} {
		p.Deliver("item", rows, delivery.Options{})
		p.Must(t, before+" EXEC etl.RunAll;")
	}
	p.Expect("SELECT Code, At, Grade FROM dbo.Copy ORDER BY At", "b|2010-05-06 00:00:00|1", "ä|2010-05-18 17:17:07|1")
	p.Expect("SELECT RowsRejected, RowsInserted, RowsUpdated, RowsLoaded FROM etl.JobInstance ORDER BY JobInstanceId", "2|2|0|0", "0|2|0|2",
		"2|0|0|0", "0|0|0|0")
}

func TestDefaultSession(t *testing.T) {
	t.Parallel()
	loadTwice(t, testdb.New(t), "")
}

// Peer fault 27.
func TestGermanLoginOnSQLServer(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	scratch.RequireSQLServer(t)
	loadTwice(t, scratch, "SET LANGUAGE German;")
}

// Peer fault 24. Both collations also differ from tempdb's.
func TestOtherCollationsOnSQLServer(t *testing.T) {
	t.Parallel()
	testdb.New(t).RequireSQLServer(t)
	for _, collation := range []string{"Latin1_General_100_CS_AS", "Turkish_CI_AS"} {
		t.Run(collation, func(t *testing.T) { loadTwice(t, testdb.NewCollated(t, collation), "") })
	}
}
