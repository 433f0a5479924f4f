// Command demo runs the example project with the etlgen binary that its argument names. It works in a database of its
// own, which it drops at the end, so that it can be repeated and changes nothing that is already on the server.
//
//go:debug x509negativeserial=1
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := demo(ctx, os.Args[len(os.Args)-1])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", db.Message(err))
		os.Exit(1)
	}
}

func demo(ctx context.Context, etlgen string) error {
	server := os.Getenv("ETLGEN_DSN")
	if server == "" {
		fmt.Println("ETLGEN_DSN is not set, so SQL Server is started in Docker.")
		dsn, stop, err := testdb.StartContainer(ctx)
		if errors.Is(err, testdb.ErrNoServer) {
			return errors.New("there is no server: set ETLGEN_DSN or start Docker")
		} else if err != nil {
			return err
		}
		defer stop()
		server = dsn
	}
	scratch, drop, err := testdb.Create(ctx, server, "")
	if err != nil {
		return err
	}
	defer drop()
	fmt.Printf("The demo works in the new database %s, and drops it at the end.\n", scratch.Name)
	return runExample(ctx, etlgen, scratch)
}

func runExample(ctx context.Context, etlgen string, scratch *testdb.DB) error {
	crm, err := os.ReadFile(filepath.Join("metadata", "crm.sql"))
	if err != nil {
		return err
	}
	if _, err := db.RunScript(ctx, scratch.DB, script.Batches(string(crm))); err != nil {
		return err
	}
	for _, line := range []string{"generate", "deploy", "run --inbox metadata/deliveries", "errors"} {
		fmt.Printf("\n$ etlgen %s\n", line)
		cmd := exec.CommandContext(ctx, etlgen, strings.Fields(line)...)
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "ETLGEN_DSN="+scratch.DSN), os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("etlgen %s: %w", line, err)
		}
	}
	for _, query := range []string{
		"SELECT ContactId, Name, SalutationCode, CountryId FROM crm.Contact ORDER BY ContactId",
		"SELECT OrderNo, ContactId, OrderedOn, Amount FROM crm.Sale ORDER BY OrderNo",
	} {
		rows, err := testdb.Rows(ctx, scratch, query)
		if err != nil {
			return err
		}
		fmt.Printf("\n> %s\n%s\n", query, strings.ReplaceAll(strings.Join(rows, "\n"), "|", " | "))
	}
	return nil
}
