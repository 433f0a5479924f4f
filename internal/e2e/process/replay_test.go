package process

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const datedVault = `
files = "??_{yyyy-MM-dd}.csv"
[hub.Company]
key = ["Symbol"]
sources = [{ source = "Company" }]
[satellite.CompanyName]
parent = "hub.Company"
source = "Company"
columns = ["Security", "Headquarters"]
[satellite.CompanySector]
parent = "hub.Company"
source = "Company"
columns = ["Sector", "Industry"]
[pit.Company]
parent = "hub.Company"
satellites = ["CompanyName", "CompanySector"]
`

// TestTheOrderOfArrivalDoesNotMatter gives eight real files to three sources: together, one by one, and shuffled.
func TestTheOrderOfArrivalDoesNotMatter(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(filepath.Join(testdb.Shared(t, "sp500"), "*.csv"))
	require.NoError(t, err)
	require.Len(t, files, 8)
	batches := map[string][][]int{
		"Together": {{0, 1, 2, 3, 4, 5, 6, 7}},
		"Single":   {{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}},
		"Shuffled": {{4}, {7}, {1}, {5, 0}, {6}, {3}, {2}},
	}
	metadata := ""
	for name := range batches {
		metadata += strings.ReplaceAll(sp500+datedVault, "Company", name)
	}
	p := etltest.Deploy(t, metadata)
	stored := map[string][]string{}
	for name, batches := range batches {
		inbox := t.TempDir()
		for _, batch := range batches {
			for _, i := range batch {
				content, err := os.ReadFile(files[i])
				require.NoError(t, err)
				path, past := filepath.Join(inbox, filepath.Base(files[i])), time.Now().Add(-time.Hour)
				require.NoError(t, os.WriteFile(path, content, 0o600))
				require.NoError(t, os.Chtimes(path, past, past))
			}
			for _, job := range p.RunInbox(inbox, run.Options{Replay: name == "Shuffled"},
				"source."+name, "hub."+name, name+"Name", name+"Sector", "pit."+name) {
				require.True(t, job.Succeeded(), "%+v", job)
			}
		}
		stored[name] = slices.Sorted(slices.Values(p.Lines(t, fmt.Sprintf(`
			SELECT _KeyHash, _RowHash, _ValidFrom, _ValidTill, _IsDeleted, Symbol, Security FROM T2.%[1]s;
			SELECT _KeyHash, _LoadDate, Symbol FROM DV.Hub_%[1]s;
			SELECT _KeyHash, _LoadDate, _HashDiff, _IsDeleted FROM DV.Sat_%[1]sName;
			SELECT _KeyHash, _LoadDate, _HashDiff, _IsDeleted FROM DV.Sat_%[1]sSector;
			SELECT _KeyHash, _ValidFrom, _ValidTill, %[1]sName_LoadDate, %[1]sSector_LoadDate FROM DV.Pit_%[1]s;`, name))))
		p.Expect("SELECT COUNT(DISTINCT _ValidFrom), COUNT(DISTINCT _KeyHash) FROM T2."+name, "8|570")
	}
	require.Equal(t, stored["Together"], stored["Single"])
	require.Equal(t, stored["Together"], stored["Shuffled"])
}
