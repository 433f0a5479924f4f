// Command suite runs `go test` with its arguments, on a T-SQL server if one is available, and reports which.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

func main() {
	// After Ctrl-C, the container must still be removed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := suite(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
}

func suite(ctx context.Context) error {
	dsn := os.Getenv("ETLGEN_TEST_DSN")
	if dsn == "" {
		started, stop, err := testdb.StartContainer(ctx)
		if err == nil {
			defer stop()
		} else if !errors.Is(err, testdb.ErrNoServer) || os.Getenv("ETLGEN_REQUIRE_SERVER") == "1" {
			return err
		}
		dsn = started
	}
	verdict, flags, err := describe(ctx, dsn)
	if err != nil {
		return err
	}
	test := exec.CommandContext(ctx, "go", slices.Concat([]string{"test"}, flags, os.Args[1:])...)
	test.Env, test.Stdout, test.Stderr = append(os.Environ(), "ETLGEN_TEST_DSN="+dsn), os.Stdout, os.Stderr
	err = test.Run()
	fmt.Println()
	if _, missing := exec.LookPath("tsql-check"); missing != nil {
		fmt.Println("No tsql-check on PATH: the SQL was not parsed with Microsoft's ScriptDom.")
	}
	fmt.Println(verdict)
	return err
}

// describe says what a run on this server shows, and which flags `go test` needs for it.
func describe(ctx context.Context, dsn string) (verdict string, flags []string, err error) {
	if dsn == "" {
		return "SKIPPED: every test that executes SQL, since there is " + testdb.ErrNoServer.Error() + ".", nil, nil
	}
	server, err := db.Open(ctx, dsn)
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = server.Close() }()
	if is, err := testdb.IsSQLServer(ctx, server); is || err != nil {
		return "The SQL was executed on SQL Server.", nil, err
	}
	// Babelfish keeps all databases in one catalog, where the DDL of one test now and then breaks that of another.
	oneAtATime := []string{"-p", "1", "-parallel", "1"}
	return "The SQL was executed on an engine other than SQL Server. The tests that need SQL Server were skipped.", oneAtATime, nil
}
