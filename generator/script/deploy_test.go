package script_test

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
	"github.com/etlgen/etlgen/templates"
)

func module(kind schema.ModuleKind, name tsql.Ident, rest string) schema.Module {
	object := tsql.Object{Schema: "app", Name: name}
	return schema.Module{Name: object, Kind: kind, Definition: tsql.F("-- Its purpose.\nCREATE %s %s%s\n", kind, object, rest)}
}

func link(number int, name, sql string) script.Migration {
	return script.Migration{Number: number, Name: name, Checksum: strings.Repeat("0", 63) + string(rune('a'+len(sql)%26)), SQL: sql}
}

var first = link(1, "initial", "CREATE SCHEMA app;\nGO\nCREATE TABLE dbo.Kept (Id int NULL);\nGO\nINSERT dbo.Kept VALUES (1);\nGO\n")

func render(t *testing.T, modules []schema.Module, chain ...script.Migration) string {
	t.Helper()
	set, err := templates.Load("", "")
	require.NoError(t, err)
	text, err := script.Deploy(set, &schema.Database{Modules: modules}, chain)
	require.NoError(t, err)
	return text
}

func deploy(t *testing.T, scratch *testdb.DB, text string) (string, error) {
	t.Helper()
	return db.RunScript(t.Context(), scratch.DB, script.Batches(text))
}

func mustDeploy(t *testing.T, scratch *testdb.DB, text, want string) {
	t.Helper()
	printed, err := deploy(t, scratch, text)
	require.NoError(t, err)
	require.Contains(t, printed, want)
}

func sqlcmd(t *testing.T, scratch *testdb.DB, text string, flags ...string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "deploy.sql")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return scratch.Sqlcmd(t, append(flags, "-i", path)...)
}

func TestDeployKeepsModulesInStep(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	modules := []schema.Module{
		module(schema.Function, "Twice", "(@n int) RETURNS TABLE AS RETURN SELECT 2 * @n AS [N];"),
		module(schema.View, "Inner", " AS SELECT t.[N] FROM dbo.Kept AS k CROSS APPLY [app].[Twice](k.Id) AS t;"),
		module(schema.View, "Outer", " AS SELECT [N] FROM [app].[Inner];"),
		module(schema.Procedure, "Show", " AS SELECT [N] FROM [app].[Outer];"),
		module(schema.Procedure, "Gone", " AS SELECT 1;"),
	}
	mustDeploy(t, scratch, render(t, modules, first), "Migrations applied: 1, modules written: 5, modules dropped: 0.")
	mustDeploy(t, scratch, render(t, modules, first), "is up to date.")

	scratch.Must(t, "CREATE PROCEDURE app.Theirs AS SELECT 7;")
	scratch.Must(t, "ALTER PROCEDURE app.Show AS SELECT 0;")
	identity := scratch.Lines(t, "SELECT OBJECT_ID(N'app.Show')")
	modules[0] = module(schema.Function, "Twice", "(@n int) RETURNS TABLE AS RETURN SELECT @n + @n + 1 AS [N];")
	mustDeploy(t, scratch, render(t, modules[:4], first), "modules dropped: 1.")
	require.Equal(t, []string{"3", "7", "NULL"}, scratch.Lines(t, "EXEC app.Show; EXEC app.Theirs; SELECT OBJECT_ID(N'app.Gone')"))
	require.Equal(t, identity, scratch.Lines(t, "SELECT OBJECT_ID(N'app.Show')"), "altered, so that its grants stay")
	mustDeploy(t, scratch, render(t, modules[:4], first), "is up to date.")

	_, err := deploy(t, scratch, render(t, []schema.Module{module(schema.Procedure, "Theirs", " AS SELECT 8;")}, first))
	require.ErrorContains(t, err, "[app].[Theirs] exists, and etlgen did not deploy it")
}

func TestDeployRefusesAnotherChain(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	mustDeploy(t, scratch, render(t, nil, first, link(2, "ours", "DELETE dbo.Kept;")), "Migrations applied: 2")
	for cause, chain := range map[string][]script.Migration{
		"0002_ours, which this script lacks. A downgrade": {first},
		"0002_ours where this script has 0002_theirs":     {first, link(2, "theirs", "DELETE dbo.Kept;")},
		"0002_ours was amended":                           {first, link(2, "ours", "SELECT 1;")},
	} {
		_, err := deploy(t, scratch, render(t, nil, chain...))
		require.ErrorContains(t, err, cause)
	}
	whole := render(t, nil, first, link(2, "ours", "DELETE dbo.Kept;"))
	_, err := deploy(t, scratch, strings.Replace(whole, "INSERT #DeployStep", "IF 1 = 0 INSERT #DeployStep", 1))
	require.ErrorContains(t, err, "A part of the script is missing")
}

func TestDeployRefusesAUserWithTheNameOfARole(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	scratch.Must(t, "CREATE LOGIN "+scratch.Name+" WITH PASSWORD = '"+rand.Text()+"a1'")
	t.Cleanup(func() { scratch.Must(t, "DROP USER IF EXISTS etl_reader; DROP LOGIN "+scratch.Name) })
	scratch.Must(t, "CREATE USER etl_reader FOR LOGIN "+scratch.Name)
	_, err := deploy(t, scratch, render(t, nil, first))
	require.ErrorContains(t, err, "changed nothing. The user etl_reader has the name of a role")
}

func TestFailedDeployChangesNothing(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	show := module(schema.Procedure, "Show", " AS SELECT 1;")
	mustDeploy(t, scratch, render(t, []schema.Module{show}, first), "Deployed")
	const state = "SELECT * FROM dbo.Kept; SELECT COUNT(*) FROM etl.Migration; EXEC app.Show; SELECT OBJECT_ID(N'app.Late')"
	before := scratch.Lines(t, state)

	change := "ALTER TABLE dbo.Kept ADD Extra int NULL;\nGO\nUPDATE dbo.Kept SET Id = 2;\nGO\n"
	late := module(schema.Procedure, "Late", " AS SELECT 3;")
	for culprit, text := range map[string]string{
		"changed nothing. In 0002_next, batch 3": render(t, []schema.Module{late}, first,
			link(2, "next", change+"UPDATE dbo.Kept SET Id = 1 / (Id - 2);")),
		"FROM": render(t, []schema.Module{module(schema.Procedure, "Broken", " AS SELECT FROM;"), late}, first,
			link(2, "next", change)),
	} {
		for _, flags := range [][]string{{"-b"}, nil} {
			output, err := sqlcmd(t, scratch, text, flags...)
			require.Error(t, err, output)
			require.Contains(t, output, culprit)
			require.Equal(t, before, scratch.Lines(t, state))
		}
	}
}

func TestFailedDeployGivesEveryMessage(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	scratch.RequireSQLServer(t)
	change := "CREATE INDEX Mine ON dbo.Kept (Id);\nGO\nALTER TABLE dbo.Kept DROP COLUMN Id;"
	_, err := deploy(t, scratch, render(t, nil, first, link(2, "next", "ALTER TABLE dbo.Kept ADD Other int;\n"+change)))
	require.ErrorContains(t, err, "In 0002_next, batch 2: ")
	require.ErrorContains(t, err, "The index 'Mine' is dependent")
}

func TestTextPassesThroughSqlcmd(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	const awkward = "it's ] $(x) $( Größe 東京 😀\nGO\n:r x\n!!dir\n  exit /* -- \"\nend"
	long := strings.Repeat("äb", 3000)
	name := tsql.Ident("it's $(x) ö\nGO\n")
	modules := []schema.Module{module(schema.Procedure, name, " AS\n-- ends in \\\nSELECT N'"+strings.ReplaceAll(awkward, "'", "''")+"', N'"+
		long+`' AS "a]";`)}
	text := render(t, modules, first)
	require.Equal(t, text, script.Marked(text), "pure ASCII")
	require.Less(t, strings.Index(text, "QUOTED_IDENTIFIER ON;"), strings.Index(text, "\nGO\n"))

	output, err := sqlcmd(t, scratch, strings.ReplaceAll(text, "\n", "\r\n"), "-b")
	require.NoError(t, err, output)
	require.Equal(t, []string{strings.ReplaceAll(awkward, "\n", `\n`) + "|" + long}, scratch.Lines(t, "EXEC "+modules[0].Name.String()))
	mustDeploy(t, scratch, text, "is up to date.")

	output, err = sqlcmd(t, scratch, "SET QUOTED_IDENTIFIER OFF;\nGO\n"+
		render(t, append(modules, module(schema.View, "V", ` AS SELECT "Id" FROM dbo.Kept;`)), first), "-b")
	require.NoError(t, err, output)
	require.Equal(t, []string{"1"}, scratch.Lines(t, "SELECT * FROM app.V"))
}

func TestSqlcmdSetsVariablesAndShowsProgress(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	set, err := templates.Load("", "")
	require.NoError(t, err)
	text, err := script.Deploy(set, &schema.Database{Variables: []tsql.Variable{"ErpDb", "Year"}, Modules: []schema.Module{
		module(schema.Procedure, "Uses", " AS SELECT N'$(ErpDb)_$(Year) $(Other) $(';"),
		module(schema.Procedure, "Plain", " AS SELECT 1;"),
	}}, []script.Migration{first})
	require.NoError(t, err)

	for _, refused := range []struct {
		flags []string
		cause string
	}{
		{nil, "The variable ErpDb has no value"},
		{[]string{"-b"}, "ErpDb"},
		{[]string{"-v", "ErpDb=a]b"}, "The variable ErpDb needs a value that is a plain name"},
		{[]string{"-v", "ErpDb=it's"}, "The variable ErpDb needs a value that is a plain name"},
	} {
		output, err := sqlcmd(t, scratch, text, append(refused.flags, "-v", "Year=2024")...)
		require.Error(t, err, output)
		require.Contains(t, output, refused.cause)
		require.Equal(t, []string{"NULL"}, scratch.Lines(t, "SELECT SCHEMA_ID(N'etl')"))
	}

	output, err := sqlcmd(t, scratch, text, "-b", "-v", "ErpDb=Test", "-v", "Year=2024", "-v", "Other=x")
	require.NoError(t, err, output)
	require.Regexp(t, `^Applying migration 0001_initial.\s+Wrote 2 of 2 modules.\s+Deployed`, output)
	require.Equal(t, []string{"Test_2024 $(Other) $("}, scratch.Lines(t, "EXEC app.Uses"))

	for _, next := range [][2]string{{"ErpDb=Test", "is up to date."}, {"ErpDb=Live", "modules written: 1,"}} {
		withValues, _, err := script.SetVariables(text, []string{next[0], "Year=2024"}, "")
		require.NoError(t, err)
		mustDeploy(t, scratch, withValues, next[1])
	}
}

func TestDeployWaitsForRuns(t *testing.T) {
	t.Parallel()
	scratch := testdb.New(t)
	text := render(t, nil, first)
	mustDeploy(t, scratch, text, "Deployed") // so that the second, on the same connection, is quick
	idle, err := scratch.Conn(t.Context())
	require.NoError(t, err)
	run, err := scratch.BeginTx(t.Context(), nil)
	require.NoError(t, errors.Join(err, idle.Close()))
	_, err = run.Exec("DECLARE @lock nvarchar(255) = CONCAT(N'etlgen:', DB_ID()); EXEC sp_getapplock @lock, 'Shared', 'Transaction';")
	require.NoError(t, err)

	set, err := templates.Load("", "fin_")
	require.NoError(t, err)
	beside, err := script.Deploy(set, &schema.Database{Prefix: "fin_"}, []script.Migration{link(1, "initial", "PRINT 1;")})
	require.NoError(t, err)
	mustDeploy(t, scratch, beside, "Deployed") // another project does not wait

	done := make(chan error, 1)
	go func() {
		_, err := deploy(t, scratch, text)
		done <- err
	}()
	select {
	case err := <-done:
		t.Fatal("the deploy did not wait:", err)
	case <-time.After(time.Second):
	}
	require.NoError(t, run.Commit())
	require.NoError(t, <-done)
}
