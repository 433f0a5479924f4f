package process

import (
	"fmt"
	"testing"

	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// The catalog of the other database has that database's collation too.
func TestLookupInDatabaseOfAnotherCollation(t *testing.T) {
	own := testdb.New(t)
	own.RequireSQLServer(t)
	other := testdb.NewCollated(t, "Finnish_Swedish_100_CS_AS")
	other.Must(t, "CREATE TABLE dbo.Team (Name nvarchar(9) PRIMARY KEY, Id int); INSERT INTO dbo.Team VALUES (N'red', 7)")
	p := etltest.DeployTo(t, own, fmt.Sprintf(`
[target.Person]
delivery = "full"
key = ["No"]
select = "SELECT 1 AS No, N'red' AS Team"
columns = [
  { name = "No", type = "int" },
  { name = "Team", type = "int", resolve = { table = "%s.dbo.Team", match = "Name", take = "Id" } },
]`, other.Name))
	p.Run(run.Options{})
	p.Expect("SELECT Status, Message FROM etl.JobInstance", "succeeded|NULL")
	p.Expect("SELECT No, Team FROM L2.Person_Current", "1|7")
}
