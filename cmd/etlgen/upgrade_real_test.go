package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const companies = `
[source.Company]
delivery = "full"
key = ["Symbol"]
skip_unchanged = true
columns = [
  { name = "Symbol", type = "nvarchar(30)" },
  { name = "Security", type = "nvarchar(100)" },
  { name = "Sector", type = "nvarchar(50)", from = "GICS Sector" },
  { name = "Industry", type = "nvarchar(100)", from = "GICS Sub-Industry" },
  { name = "Headquarters", type = "nvarchar(100)", from = "Headquarters Location" },
  { name = "Added", type = "nvarchar(40)", from = "Date added" },
  { name = "CIK", type = "int" },
  { name = "Founded", type = "nvarchar(50)" },
]

[target.Share]
delivery = "full"
key = ["Symbol"]
select = "SELECT Symbol, Security FROM T2.Company_Current"
columns = [{ name = "Symbol", type = "nvarchar(30)" }, { name = "Security", type = "nvarchar(100)" }]
load = { table = "dbo.Share", identity = "Id", on_delete = "delete" }

[hub.Company]
key = ["Symbol"]
sources = [{ source = "Company" }]

[satellite.Details]
parent = "hub.Company"
source = "Company"
columns = ["Security", "Sector", "Industry", "Headquarters", "Added", "CIK", "Founded"]
`

// TestUpgradeInTheMiddleOfRealFiles lets a release load four of eight files, and this version the rest.
func TestUpgradeInTheMiddleOfRealFiles(t *testing.T) {
	forEachRelease(t, upgradeInTheMiddleOfRealFiles)
}

func upgradeInTheMiddleOfRealFiles(t *testing.T, release string) {
	var expected struct {
		Steps []struct {
			File                             string
			New, Changed, Deleted, Returning int
		}
	}
	text, err := os.ReadFile(testdb.Shared(t, "sp500/expected.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &expected))
	s := newSite(t, fstest.MapFS{
		"metadata/companies.toml": {Data: []byte(companies)},
		"metadata/crm.sql": {Data: []byte("CREATE TABLE dbo.Share (Id int IDENTITY PRIMARY KEY, Symbol nvarchar(30) NOT NULL, " +
			"Security nvarchar(100));")},
	}, release)
	s.etlgen("generate")
	s.etlgen("deploy")
	var versions []string
	for i, step := range expected.Steps {
		if i == 4 {
			s.upgrade()
		}
		day := step.File[3:13]
		file, err := filepath.Abs(testdb.Shared(t, "sp500/"+step.File))
		require.NoError(t, err)
		s.etlgen("ingest", "Company", file)
		s.Must(t, "EXEC etl.RunAll @AsOf = '"+day+"';") // on the test's connection, which has parsed the procedures
		versions = append(versions, fmt.Sprintf("%s|%d|%d", day, step.New+step.Returning+step.Changed+step.Deleted, step.Deleted))
	}
	for table, date := range map[string]string{"T2.Company": "_ValidFrom", "DV.Sat_Details": "_LoadDate"} {
		require.Equal(t, versions, s.Lines(t, fmt.Sprintf(
			"SELECT CAST(%[2]s AS date), COUNT(*), SUM(CAST(_IsDeleted AS int)) FROM %[1]s GROUP BY %[2]s ORDER BY 1", table, date)))
	}
	s.expect("SELECT Symbol, Security FROM dbo.Share", s.Lines(t, "SELECT Symbol, Security FROM T2.Company_Current")...)
	s.expect("SELECT (SELECT COUNT(*) FROM dbo.Share), COUNT(Symbol) FROM DV.Hub_Company", "503|570")
}
