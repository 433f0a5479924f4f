package bench

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// Both baselines bulk copy the file to dbo.Raw, join on the integer key, which is cheaper than a hash, and have an index on the open rows.
// They hold a bad row back without deleting its key, so that they give the same history as etlgen.

func list(items []string) string { return strings.Join(items, ", ") }

func (s shape) declarations() string {
	return list(s.each(func(c column) string { return c.name + " " + c.sqlType }))
}

func (s shape) of(alias string) string {
	return list(s.each(func(c column) string { return alias + "." + c.name }))
}

// cast converts a text in the form that costs least on Babelfish, among those that cannot fail.
func (c column) cast(text string) string {
	switch {
	case c.isText():
		return fmt.Sprintf("CAST(%s AS %s)", text, c.sqlType)
	case c.sqlType == "date":
		return fmt.Sprintf("TRY_CONVERT(date, %s)", text)
	default:
		return fmt.Sprintf("TRY_CAST(%s AS %s)", text, c.sqlType)
	}
}

func (s shape) casts() string {
	return list(s.each(func(c column) string { return c.cast("NULLIF(e." + c.name + ", N'')") }))
}

// tests are predicates on a table of pairs, X_E1 and X.
func (s shape) tests() []string {
	tests := []string{"Id IS NULL"}
	for _, c := range s[1:] {
		if c.isText() {
			tests = append(tests, fmt.Sprintf("LEN(%[1]s_E1) > LEN(%[1]s)", c.name))
		} else {
			tests = append(tests, fmt.Sprintf("%[1]s IS NULL AND %[1]s_E1 <> N''", c.name))
		}
		if c.broken != "" {
			tests = append(tests, fmt.Sprintf(c.broken, c.name))
		}
	}
	return tests
}

// baseline deploys a process written by hand to a database of its own.
func (s shape) baseline(b *testing.B, label string, batches []string) *contender {
	scratch := testdb.New(b)
	texts := s.each(func(c column) string { return c.name + " nvarchar(4000)" })
	scratch.Must(b, "CREATE TABLE dbo.Raw (RowId bigint IDENTITY, "+list(texts)+")")
	for _, batch := range batches {
		scratch.Must(b, batch)
	}
	connect := func(work func(*sql.Tx)) {
		pool, err := db.Open(b.Context(), scratch.DSN)
		check(b, err)
		tx, err := pool.BeginTx(b.Context(), nil)
		check(b, err)
		work(tx)
		check(b, errors.Join(tx.Commit(), pool.Close()))
	}
	return &contender{
		label: label, scratch: scratch, history: "dbo.History",
		versions: "CASE WHEN ValidTill IS NULL THEN 1 END FROM dbo.History ORDER BY Id, ValidFrom",
		load: func(file string) {
			connect(func(tx *sql.Tx) { copyFile(b, tx, file) })
			connect(func(tx *sql.Tx) {
				_, err := tx.ExecContext(b.Context(), "EXEC dbo.Run")
				check(b, err)
			})
		},
	}
}

// copyFile replaces the rows of dbo.Raw with those of a CSV file, by the driver's bulk copy.
func copyFile(b *testing.B, tx *sql.Tx, path string) {
	content, err := os.ReadFile(path)
	check(b, err)
	_, err = tx.ExecContext(b.Context(), "TRUNCATE TABLE dbo.Raw")
	check(b, err)
	reader := csv.NewReader(bytes.NewReader(content))
	header, err := reader.Read()
	check(b, err)
	bulk, err := tx.PrepareContext(b.Context(), mssql.CopyIn("dbo.Raw", mssql.BulkOptions{Tablock: true}, header...))
	check(b, err)
	defer func() { check(b, bulk.Close()) }()
	values := make([]any, len(header))
	for record, err := reader.Read(); !errors.Is(err, io.EOF); record, err = reader.Read() {
		check(b, err)
		for i, text := range record {
			values[i] = text
		}
		_, err = bulk.ExecContext(b.Context(), values...)
		check(b, err)
	}
	_, err = bulk.ExecContext(b.Context())
	check(b, err)
}

// process is the tables and the procedure that both baselines share. They differ in how they find the changed rows.
func (s shape) process(extraColumns, middle, changed, hashes string) []string {
	raw := list(s.each(func(c column) string { return c.name + "_E1" }))
	var checks strings.Builder
	for i, test := range s.tests() {
		fmt.Fprintf(&checks, "INSERT INTO dbo.Error (RowId, Test) SELECT RowId, %[1]d FROM dbo.Stage WHERE %[2]s;\n", i, test)
	}
	return []string{
		fmt.Sprintf(`
			CREATE TABLE dbo.Stage (RowId bigint NOT NULL, ErrorCount int, %[1]s, %[2]s%[3]s);
			CREATE TABLE dbo.Error (RowId bigint NOT NULL, Test int NOT NULL);
			CREATE TABLE dbo.History (VersionId bigint IDENTITY PRIMARY KEY, ValidFrom datetime2 NOT NULL, ValidTill datetime2, %[2]s%[3]s);
			CREATE UNIQUE INDEX OpenVersions ON dbo.History (Id) WHERE ValidTill IS NULL;`,
			list(s.each(func(c column) string { return c.name + "_E1 nvarchar(4000)" })), s.declarations(), extraColumns),
		fmt.Sprintf(`
			CREATE PROCEDURE dbo.Run AS
			BEGIN
				SET NOCOUNT ON;
				DECLARE @Now datetime2 = SYSUTCDATETIME();
				TRUNCATE TABLE dbo.Stage;
				TRUNCATE TABLE dbo.Error;
				INSERT INTO dbo.Stage WITH (TABLOCK) (RowId, %[1]s, %[2]s) SELECT e.RowId, %[3]s, %[4]s FROM dbo.Raw AS e;
				%[5]s
				INSERT INTO dbo.Error (RowId, Test) SELECT RowId, -1 FROM dbo.Stage
					WHERE Id IN (SELECT Id FROM dbo.Stage GROUP BY Id HAVING COUNT(*) > 1);
				UPDATE s SET ErrorCount = e.Errors FROM dbo.Stage AS s
					JOIN (SELECT RowId, COUNT(*) AS Errors FROM dbo.Error GROUP BY RowId) AS e ON e.RowId = s.RowId;
				%[6]s
				UPDATE h SET ValidTill = @Now FROM dbo.History AS h JOIN dbo.Stage AS s ON s.Id = h.Id WHERE h.ValidTill IS NULL
					AND s.ErrorCount IS NULL AND (%[7]s);
				UPDATE h SET ValidTill = @Now FROM dbo.History AS h WHERE h.ValidTill IS NULL
					AND NOT EXISTS (SELECT 1 FROM dbo.Stage AS s WHERE s.Id = h.Id);
				SELECT s.RowId INTO #new FROM dbo.Stage AS s WHERE s.ErrorCount IS NULL
					AND NOT EXISTS (SELECT 1 FROM dbo.History AS h WHERE h.Id = s.Id AND h.ValidTill IS NULL);
				INSERT INTO dbo.History (ValidFrom, %[2]s%[8]s) SELECT @Now, %[2]s%[8]s FROM dbo.Stage WHERE RowId IN (SELECT RowId FROM #new);
			END;`, raw, list(s.names()), s.of("e"), s.casts(), checks.String(), middle, changed, hashes),
	}
}

// byHand is the layered pattern: plain TRY_CAST, a statement per check, the error count, the hashes, SCD2.
func (s shape) byHand(b *testing.B) *contender {
	texts := s[1:].each(func(c column) string { return fmt.Sprintf("ISNULL(CAST(%s AS nvarchar(200)), N'~')", c.name) })
	hash := fmt.Sprintf(`UPDATE dbo.Stage SET KeyHash = HASHBYTES('SHA2_256', CAST(Id AS nvarchar(11))),
		RowHash = HASHBYTES('SHA2_256', CAST(N'' AS nvarchar(max)) + %s) WHERE ErrorCount IS NULL;`, strings.Join(texts, " + N'|' + "))
	return s.baseline(b, "(a) by hand",
		s.process(", KeyHash binary(32), RowHash binary(32)", hash, "h.RowHash <> s.RowHash", ", KeyHash, RowHash"))
}

// snapshot is the shape of a dbt snapshot: no hashes, but a comparison of every column.
func (s shape) snapshot(b *testing.B) *contender {
	differs := s[1:].each(func(c column) string {
		return fmt.Sprintf("h.%[1]s <> s.%[1]s OR h.%[1]s IS NULL AND s.%[1]s IS NOT NULL OR h.%[1]s IS NOT NULL AND s.%[1]s IS NULL", c.name)
	})
	return s.baseline(b, "(b) snapshot", s.process("", "", strings.Join(differs, " OR "), ""))
}
