package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// fixture is the example project as the release left it: its metadata, migrations, deliveries and deploy.sql.
// Every later version must upgrade it, so it never changes.
const (
	fixture       = "../../testdata/fixture"
	fixtureDigest = "c06e938be5d0207773866ffa0ceab8a7be67ebcedf2f974b6f11e5d06ecea4fe"
)

func TestTheFixtureIsFrozen(t *testing.T) {
	digest := sha256.New()
	require.NoError(t, fs.WalkDir(os.DirFS(fixture), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(fixture, path))
		fmt.Fprintf(digest, "%s\x00%s\x00", path, script.Clean(string(content)))
		return err
	}))
	require.Equal(t, fixtureDigest, fmt.Sprintf("%x", digest.Sum(nil)), "restore testdata/fixture from commit "+testdb.ReleaseCommit)
}

func runIn(t *testing.T, program, dir, dsn string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ETLGEN_DSN="+dsn)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s %s\n%s", program, strings.Join(args, " "), output)
	return string(output)
}

// storedRows makes a query for every column that the tables of some schemas have now.
func storedRows(t *testing.T, scratch *testdb.DB, condition string) (queries []string) {
	columns := map[string][]string{}
	for _, line := range scratch.Lines(t, `
		SELECT s.name, t.name, c.name FROM sys.tables AS t JOIN sys.schemas AS s ON s.schema_id = t.schema_id
		JOIN sys.columns AS c ON c.object_id = t.object_id WHERE c.name NOT IN (N'_RawHash', N'AllowDeletes') AND (`+condition+`)`) {
		parts := strings.Split(line, "|")
		table := tsql.Object{Schema: tsql.Ident(parts[0]), Name: tsql.Ident(parts[1])}.String()
		columns[table] = append(columns[table], tsql.Ident(parts[2]).String())
	}
	for table, names := range columns {
		queries = append(queries, "SELECT "+tsql.Text(table).String()+", "+strings.Join(names, ", ")+" FROM "+table+";")
	}
	return queries
}

func TestUpgradeOfTheFixture(t *testing.T) {
	t.Parallel()
	scratch, dir := testdb.New(t), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(fixture)))
	etlgen := func(args ...string) string { return runIn(t, "etlgen", dir, scratch.DSN, args...) } // TestMain puts it on the PATH
	release := testdb.Release(t)
	read := func(queries []string) []string {
		return slices.Sorted(slices.Values(scratch.Lines(t, strings.Join(queries, "\n"))))
	}
	target, err := os.ReadFile(filepath.Join(dir, "metadata", "crm.sql"))
	require.NoError(t, err)
	for _, batch := range script.Batches(script.Clean(string(target))) {
		scratch.Must(t, batch)
	}
	runIn(t, release, dir, scratch.DSN, "deploy", "--out", ".")
	runIn(t, release, dir, scratch.DSN, "run", "--inbox", "metadata/deliveries")
	errorsBefore := runIn(t, release, dir, scratch.DSN, "errors", "--rows")
	data := storedRows(t, scratch, "s.name IN (N'T2', N'L2', N'DV', N'crm')")
	logs := storedRows(t, scratch, "t.name IN (N'JobInstance', N'Error', N'Delivery') OR t.name LIKE N'%Rejected'")
	dataBefore, logsBefore := read(data), read(logs)
	require.Greater(t, len(dataBefore), 20)
	require.Greater(t, len(logsBefore), 20)

	etlgen("migrate", "upgrade")
	etlgen("deploy")
	require.Equal(t, dataBefore, read(data))
	require.Equal(t, logsBefore, read(logs))
	require.Equal(t, errorsBefore, etlgen("errors", "--rows"))
	etlgen("drift")

	// Today's procedures must give the stored hashes again, also for the rows that skip_unchanged would pass over.
	scratch.Must(t, "UPDATE T2.Customer SET _RawHash = NULL; UPDATE T2.OrderLine SET _RawHash = NULL;")
	etlgen("ingest", "Customer", "metadata/deliveries/customers_2024-02-18.csv")
	etlgen("ingest", "OrderLine", "metadata/deliveries/orders_2024-02-18.json")
	etlgen("run")
	require.Equal(t, dataBefore, read(data))
	require.Greater(t, len(read(logs)), len(logsBefore))
}
