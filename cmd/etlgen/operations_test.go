package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/microsoft/go-mssqldb/msdsn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// operated is a project folder and the database it is deployed to.
type operated struct {
	*testdb.DB
	dir string
}

func (o operated) command(ctx context.Context, dsn string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "etlgen", args...)
	cmd.Dir, cmd.Env = o.dir, append(os.Environ(), "ETLGEN_DSN="+dsn)
	return cmd
}

func (o operated) etlgen(t *testing.T, dsn string, args ...string) string {
	t.Helper()
	output, err := o.command(t.Context(), dsn, args...).CombinedOutput()
	require.NoError(t, err, "etlgen %v: %s", args, output)
	return string(output)
}

// member connects as a new login whose only right is its membership of a role.
func (o operated) member(t *testing.T, role string) *testdb.DB {
	config, err := msdsn.Parse(o.DSN)
	require.NoError(t, err)
	config.User, config.Password = role+"_of_"+o.Name, "Aa1-"+strings.ToUpper(o.Name)
	o.Must(t, "CREATE LOGIN "+config.User+" WITH PASSWORD = '"+config.Password+"'")
	o.Must(t, "CREATE USER "+config.User+" FOR LOGIN "+config.User)
	t.Cleanup(func() {
		_, _ = o.ExecContext(context.Background(), "DROP USER "+config.User+"; DROP LOGIN "+config.User)
	})
	o.Must(t, "ALTER ROLE "+role+" ADD MEMBER "+config.User)
	member := &testdb.DB{Scratch: &db.Scratch{DSN: config.URL().String()}}
	member.DB, err = db.Open(t.Context(), member.DSN)
	require.NoError(t, err)
	t.Cleanup(func() { _ = member.Close() })
	return member
}

func TestEachRoleDoesItsWorkAndNoMore(t *testing.T) {
	o := operated{testdb.New(t), t.TempDir()}
	require.NoError(t, os.CopyFS(filepath.Join(o.dir, "metadata"), os.DirFS("../../metadata")))
	require.NoError(t, os.RemoveAll(filepath.Join(o.dir, "metadata", "migrations")))
	crm, err := os.ReadFile("../../metadata/crm.sql")
	require.NoError(t, err)
	_, err = db.RunScript(t.Context(), o.DB.DB, script.Batches(string(crm)))
	require.NoError(t, err)
	o.etlgen(t, "", "generate")
	o.Must(t, "CREATE SCHEMA etl")
	o.Must(t, "CREATE TABLE etl.Salaries (Amount int); CREATE ROLE etl_reader;")
	o.Must(t, "IF SERVERPROPERTY('BabelfishVersion') IS NULL GRANT SELECT ON SCHEMA::etl TO etl_reader") // as the release did
	o.etlgen(t, o.DSN, "deploy")
	o.Must(t, "CREATE TABLE E1.Bonuses (Amount int)")
	o.Must(t, "GRANT SELECT, INSERT, UPDATE, DELETE ON SCHEMA::crm TO etl_runner")
	loader, runner, reader := o.member(t, "etl_loader"), o.member(t, "etl_runner"), o.member(t, "etl_reader")

	o.etlgen(t, loader.DSN, "ingest", "OrderLine", "metadata/deliveries/orders_2024-02-18.json")
	o.etlgen(t, loader.DSN, "discard", "OrderLine")
	o.etlgen(t, loader.DSN, "ingest", "Customer", "metadata/deliveries/customers_2024-02-17.csv")
	o.etlgen(t, runner.DSN, "run", "--inbox", "metadata/deliveries")
	assert.Contains(t, o.etlgen(t, runner.DSN, "undo", "Customer"), "Undid")
	assert.Contains(t, o.etlgen(t, runner.DSN, "preview", "Customer", "metadata/deliveries/customers_2024-02-18.csv"), "would read")
	assert.NotEmpty(t, runner.Lines(t, "SELECT 1 FROM T2.Customer"), "the guards read it in dynamic SQL, outside the ownership chain")
	alerts, err := o.command(t.Context(), reader.DSN, "status", "--check").Output()
	require.Error(t, err)
	assert.Contains(t, string(alerts), "source.Customer (rejected)")
	assert.Len(t, runner.Lines(t, "EXEC etl.Purge @Days = 0"), 1)
	assert.NotEmpty(t, o.Lines(t, "SELECT 1 FROM crm.Contact"))
	assert.NotEmpty(t, reader.Lines(t, "SELECT 1 FROM T2.Customer_Current"))
	assert.Contains(t, o.etlgen(t, reader.DSN, "status", "source.Customer"), "succeeded")
	assert.Contains(t, o.etlgen(t, reader.DSN, "errors", "Customer", "--export", "fix.xlsx"), "Wrote fix.xlsx")
	assert.Contains(t, o.etlgen(t, reader.DSN, "report"), "top errors")

	_, err = runner.ExecContext(t.Context(), "EXEC etl.TruncateWorkTable N'[T2].[Customer]'")
	assert.ErrorContains(t, err, "no landing or work table")
	t.Run("a runner truncates, and sees only the process's objects", func(t *testing.T) {
		o.RequireSQLServer(t)
		runner.Must(t, "EXEC etl.BeginDelivery N'Customer'")
		const pages = "SELECT SUM(used_page_count) FROM sys.dm_db_partition_stats WHERE object_id = OBJECT_ID(N'E1.Customer')"
		assert.Equal(t, []string{"0"}, o.Lines(t, pages))
		for _, statement := range []string{"SELECT 1 FROM etl.Salaries", "EXEC T2.Forget_Customer '[1001]', NULL"} {
			_, err := runner.ExecContext(t.Context(), statement)
			assert.ErrorContains(t, err, "permission", statement)
		}
	})

	for member, statements := range map[*testdb.DB][]string{
		loader: {
			"SELECT 1 FROM T2.Customer", "SELECT Name FROM T1.Customer_Rejected", "SELECT 1 FROM etl.Error", "EXEC etl.RunAll",
			"TRUNCATE TABLE E1.Customer", "SELECT 1 FROM E1.Bonuses",
		},
		runner: {"ALTER TABLE T2.Customer ADD x int", "EXEC etl.ForgetKey 'Customer', '1001'"},
		reader: {
			"DELETE FROM T2.Customer", "DELETE FROM E1.Customer", "DELETE FROM etl.Error", "EXEC etl.BeginDelivery 'Customer'",
			"EXEC etl.Purge 0", "EXEC etl.TruncateWorkTable N'[E1].[Customer]'", "SELECT 1 FROM etl.Salaries", "SELECT 1 FROM E1.Bonuses",
		},
	} {
		for _, statement := range statements {
			_, err := member.ExecContext(t.Context(), statement)
			if assert.Error(t, err, statement) {
				assert.Regexp(t, "(?i)permission|owner", err.Error(), statement)
			}
		}
	}
}

func TestInterruptLosesNothingAndLeavesNoLock(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C on its own")
	}
	o := operated{testdb.New(t), t.TempDir()}
	o.etlgen(t, "", "init")
	o.etlgen(t, "", "generate")
	o.etlgen(t, o.DSN, "deploy")
	o.etlgen(t, o.DSN, "ingest", "Customer", "inbox/customers_1.csv")

	// The run stops short of its last step, which needs the table that this transaction holds.
	blocker, err := o.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer func() { _ = blocker.Rollback() }()
	_, err = blocker.ExecContext(t.Context(), "TRUNCATE TABLE T2.Customer")
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var said strings.Builder
	cmd := o.command(ctx, o.DSN, "run")
	cmd.Stderr = &said
	require.NoError(t, cmd.Start())
	const blocked = "SELECT 1 FROM sys.sysprocesses WHERE blocked <> 0 AND dbid = DB_ID()"
	for len(o.Lines(t, blocked)) == 0 {
		require.NoError(t, ctx.Err())
		time.Sleep(100 * time.Millisecond)
	}
	assert.Contains(t, o.etlgen(t, o.DSN, "status"), "running", "status does not wait for a job")
	for _, args := range [][]string{{"errors"}, {"errors", "--rows", "--all"}, {"errors", "--export", "fix.xlsx"}, {"report"}} {
		output, err := o.command(ctx, o.DSN, args...).CombinedOutput()
		require.NoError(t, err, "%v must not wait for a job: %s", args, output)
	}

	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	exit, ok := errors.AsType[*exec.ExitError](cmd.Wait())
	require.True(t, ok)
	assert.Equal(t, exitFailed, exit.ExitCode())
	assert.Contains(t, said.String(), "cancelled")
	require.NoError(t, blocker.Rollback())

	// Babelfish may carry a cancelled statement through. Either way the delivery is processed exactly once.
	isSQLServer, err := testdb.IsSQLServer(t.Context(), o)
	require.NoError(t, err)
	if isSQLServer {
		assert.Equal(t, []string{"0|pending"}, o.Lines(t, "SELECT (SELECT COUNT(*) FROM etl.Error), State FROM etl.Delivery"))
	}
	o.etlgen(t, o.DSN, "run")
	assert.Equal(t, []string{"succeeded|3"}, o.Lines(t, "SELECT Status, RowsInserted FROM etl.JobInstance WHERE Status <> 'failed'"))
	assert.Equal(t, []string{"3|3"}, o.Lines(t, "SELECT (SELECT COUNT(*) FROM etl.Error), (SELECT COUNT(*) FROM T2.Customer)"))
}
