package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"etlgen": main}) }

// TestCLI runs the scripts that need no server.
func TestCLI(t *testing.T) { runScripts(t, "cli", false) }

// TestServer gives each script an empty database in ETLGEN_DSN.
func TestServer(t *testing.T) { runScripts(t, "server", true) }

// runScripts runs testdata/<dir>/*.txtar. ETLGEN_UPDATE=1 rewrites the files that a script's cmp compares with.
//
// Besides testscript's own, a script has the variables REPO and SHARED, the conditions [shared] and [sqlserver],
// the command sql, which runs its argument, or the batches of a .sql file, and prints the rows, and the command call,
// which runs etlgen on the script's own connection.
func runScripts(t *testing.T, dir string, server bool) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	serverDSN := ""
	if server {
		serverDSN = testdb.ServerDSN(t)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(repo, "testdata", dir),
		UpdateScripts: os.Getenv("ETLGEN_UPDATE") == "1",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("SHARED", testdb.SharedDir())
			if !server {
				return nil
			}
			scratch, drop, err := testdb.Create(t.Context(), serverDSN, "")
			if err == nil {
				env.Defer(drop)
				env.Setenv("ETLGEN_DSN", scratch.DSN)
				env.Setenv("DATABASE", scratch.Name)
				env.Values["db"], env.Values["transaction"] = scratch, &openTransaction{}
			}
			return err
		},
		Condition: func(name string) (bool, error) { return condition(t.Context(), name, serverDSN) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"call": callCommand, "sql": sqlCommand, "rows": rowsCommand, "begin": beginCommand, "commit": commitCommand,
			"database": databaseCommand,
		},
	})
}

func condition(ctx context.Context, name, serverDSN string) (bool, error) {
	switch name {
	case "shared":
		_, err := os.Stat(testdb.SharedDir())
		return err == nil, nil
	case "sqlserver":
		server, err := (&app{dsn: serverDSN}).connect(ctx)
		if err != nil {
			return false, err
		}
		defer func() { _ = server.Close() }()
		return testdb.IsSQLServer(ctx, server)
	}
	return false, fmt.Errorf("unknown condition %q", name)
}

// rowsCommand is `rows FILE HEADER FIRST LAST FORMAT`. It writes a line for each number, which replaces the %d of FORMAT.
func rowsCommand(ts *testscript.TestScript, _ bool, args []string) {
	first, _ := strconv.Atoi(args[2])
	last, _ := strconv.Atoi(args[3])
	text := fmt.Appendln(nil, args[1])
	for i := first; i <= last; i++ {
		text = fmt.Appendln(text, strings.ReplaceAll(args[4], "%d", strconv.Itoa(i)))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
}

// databaseCommand is `database VARIABLE 'BATCH'`. It runs the batch in a further database, whose name it puts into the variable.
func databaseCommand(ts *testscript.TestScript, _ bool, args []string) {
	other, drop, err := testdb.Create(context.Background(), ts.Getenv("ETLGEN_DSN"), "")
	ts.Check(err)
	ts.Defer(drop)
	ts.Setenv(args[0], other.Name)
	_, err = other.Exec(args[1])
	ts.Check(err)
}

func sqlCommand(ts *testscript.TestScript, mustFail bool, args []string) {
	scratch, ok := ts.Value("db").(*testdb.DB)
	if !ok || len(args) != 1 {
		ts.Fatalf("usage, in a server script: sql 'BATCH' | sql FILE.sql")
	}
	text := args[0]
	if strings.HasSuffix(text, ".sql") {
		text = ts.ReadFile(text)
	}
	stdout, stderr := ts.Stdout(), ts.Stderr()
	for batch := range strings.SplitSeq(text, "\nGO\n") {
		lines, err := testdb.Rows(context.Background(), scratch, batch)
		for _, line := range lines {
			_, _ = fmt.Fprintln(stdout, line)
		}
		if err != nil && mustFail {
			_, _ = fmt.Fprintln(stderr, err)
			return
		}
		ts.Check(err)
	}
	if mustFail {
		ts.Fatalf("the SQL succeeded")
	}
}
