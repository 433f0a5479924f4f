package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/script"
)

// A fixture is a project as a release left it: its metadata, migrations, deliveries and deploy.sql.
// Every later version must upgrade it, so it never changes.
const (
	firstFixture  = "../../testdata/fixture" // the example project
	secondFixture = "../../testdata/fixture2"
)

func TestTheFixturesAreFrozen(t *testing.T) {
	for fixture, want := range map[string]string{
		firstFixture:  "c06e938be5d0207773866ffa0ceab8a7be67ebcedf2f974b6f11e5d06ecea4fe",
		secondFixture: "1a62183a7ce2f7462c639a22cbab899d19d3d4d4139e7932c3db2b989f36792d",
	} {
		digest := sha256.New()
		require.NoError(t, fs.WalkDir(os.DirFS(fixture), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(filepath.Join(fixture, path))
			fmt.Fprintf(digest, "%s\x00%s\x00", path, script.Clean(string(content)))
			return err
		}))
		require.Equal(t, want, fmt.Sprintf("%x", digest.Sum(nil)), "restore %s from version control", fixture)
	}
}

// withoutMessages cuts the last column off the output of `etlgen errors --rows`. Its wording may change between versions.
func withoutMessages(table string) (lines []string) {
	width := strings.Index(table, "MESSAGE")
	for line := range strings.Lines(table) {
		lines = append(lines, fmt.Sprintf("%.*s", width, line))
	}
	return lines
}

func TestUpgradeOfTheExample(t *testing.T) { forEachRelease(t, upgradeTheExample) }

func upgradeTheExample(t *testing.T, release string) {
	s := newSite(t, os.DirFS(firstFixture), release)
	s.etlgen("deploy", "--out", ".")
	if strings.Contains(s.etlgen("migrate", "release"), "Wrote") { // a later release first upgrades the fixture itself
		s.etlgen("deploy")
	}
	s.etlgen("run", "--inbox", "metadata/deliveries")
	errorsBefore, data := s.etlgen("errors", "--rows"), s.snapshot(storedData)

	s.upgrade()
	require.ElementsMatch(t, withoutMessages(errorsBefore), withoutMessages(s.etlgen("errors", "--rows")))
	require.NotContains(t, s.etlgen("run", "--inbox", "metadata/deliveries"), "2024-02-1", "the inbox knows what the release has loaded")

	// Today's procedures must give the stored hashes again. A blank before each key keeps skip_unchanged from passing over a row.
	s.write("again.csv", strings.Join(s.lines("metadata/deliveries/customers_2024-02-18.csv"), "\n "))
	s.etlgen("ingest", "Customer", "again.csv")
	s.etlgen("ingest", "OrderLine", "metadata/deliveries/orders_2024-02-18.json")
	requireJobs(t, s.etlgen("run"), "source.Customer succeeded 6")
	s.expect("SELECT COUNT(*) FROM T1.Customer_Skipped", "0")
	data.requireUnchanged()

	// The next file reaches the history, the user's tables and the vault, and lets in the order that waited for customer 1005.
	s.write("metadata/deliveries/customers_2024-02-19.csv", "Kunden-Nr.;Name;Salutation;Country;Phone;Since;Limit;Active",
		"1001;Bäckerei Nordost;Firma;Germany;030 1234567;18.02.2019;2.500,00;ja",
		"1004;Werkstatt West;Firma;Germany;0221 98765-10;28.02.2022;2.000,50;ja",
		"1005;Buchladen Ost;Firma;Germany;;05.05.2023;15;ja")
	s.etlgen("run", "--inbox", "metadata/deliveries")
	customers := []string{"1001|Bäckerei Nordost", "1004|Werkstatt West", "1005|Buchladen Ost"}
	s.expect("SELECT CustomerNo, Name FROM T2.Customer_Current", customers...)
	s.expect(`SELECT h.CustomerNo, s.Name FROM DV.Sat_CustomerDetails_Current AS s
		JOIN DV.Hub_Customer AS h ON h._KeyHash = s._KeyHash`, customers...)
	s.expect(`SELECT s.OrderNo, c.Name, s.Amount FROM crm.Sale AS s JOIN crm.Contact AS c ON c.ContactId = s.ContactId`,
		"5001|Bäckerei Nordost|32.80", "5002|Werkstatt West|75.00", "5003|Buchladen Ost|10.00")
}
