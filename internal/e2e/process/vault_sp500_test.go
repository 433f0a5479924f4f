package process

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const companyVault = `
[source.Company]
delivery = "full"
key = ["Symbol"]
columns = [
  { name = "Symbol", type = "varchar(40)" },
  { name = "Security", type = "nvarchar(100)" },
  { name = "Sector", type = "nvarchar(100)", from = "GICS Sector" },
  { name = "Industry", type = "nvarchar(100)", from = "GICS Sub-Industry" },
  { name = "Location", type = "nvarchar(100)", from = "Headquarters Location" },
  { name = "Added", type = "nvarchar(100)", from = "Date added" },
  { name = "CIK", type = "nvarchar(20)" },
  { name = "Founded", type = "nvarchar(100)" },
]

[hub.Company]
key = ["Symbol"]
sources = [{ source = "Company" }]

[satellite.Each]
parent = "hub.Company"
source = "Company"
columns = ["Security", "Sector", "Industry", "Location", "Added", "CIK", "Founded"]

[satellite.Once]
parent = "hub.Company"
source = "Company"
columns = ["Security", "Sector", "Industry", "Location", "Added", "CIK", "Founded"]

[satellite.SectorEach]
parent = "hub.Company"
source = "Company"
columns = ["Sector"]

[satellite.SectorOnce]
parent = "hub.Company"
source = "Company"
columns = ["Sector"]
`

// TestVaultLoadedEachTimeOrOnce holds both ways of loading eight real deliveries to the changes that the files have.
func TestVaultLoadedEachTimeOrOnce(t *testing.T) {
	var expected struct {
		Steps []struct {
			File                             string
			New, Changed, Deleted, Returning int
			Columns                          map[string]int `json:"changed_columns"`
		}
	}
	raw, err := os.ReadFile(testdb.Shared(t, "sp500/expected.json"))
	if err == nil {
		err = json.Unmarshal(raw, &expected)
	}
	if err != nil {
		t.Fatal(err)
	}
	p := etltest.Deploy(t, companyVault)
	counts := map[string][]string{}
	for _, step := range expected.Steps {
		day := step.File[3:13]
		p.Ingest("Company", testdb.Shared(t, "sp500/"+step.File), delivery.Options{})
		p.Must(t, "EXEC etl.RunTable N'source.Company', '"+
			day+"'; EXEC etl.LoadHub N'Company'; EXEC etl.LoadSatellite N'Each'; EXEC etl.LoadSatellite N'SectorEach'")
		for name, changed := range map[string]int{"": step.Changed, "Sector": step.Columns["GICS Sector"]} {
			counts[name] = append(counts[name], fmt.Sprintf("%s|%d|%d", day, step.New+step.Returning+changed+step.Deleted, step.Deleted))
		}
	}
	for _, loads := range []string{"EXEC etl.RunAll", "DELETE FROM etl.Watermark; EXEC etl.RunAll"} {
		p.Must(t, loads)
		for name, columns := range map[string]string{"": "Security, Sector, Industry, Location, Added, CIK, Founded", "Sector": "Sector"} {
			p.Expect("SELECT CAST(_LoadDate AS date), COUNT(*), SUM(CAST(_IsDeleted AS int)) FROM DV.Sat_"+
				name+"Each GROUP BY _LoadDate ORDER BY 1", counts[name]...)
			rows := "SELECT _KeyHash, _LoadDate, _RecordSource, _HashDiff, _IsDeleted, " + columns + " FROM DV.Sat_" + name
			expectSet(t, p, rows+"Once", p.Lines(t, rows+"Each"))
		}
		p.Expect("SELECT COUNT(Symbol), (SELECT COUNT(*) FROM DV.Sat_Once_Current) FROM DV.Hub_Company", "570|503")
	}
}
