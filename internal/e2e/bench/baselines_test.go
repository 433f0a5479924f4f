package bench

import (
	"fmt"
	"strings"
)

// Both baselines read E1.Plain, join on the integer key, which is cheaper than a hash, and have an index on the open rows.
// They hold a bad row back without deleting its key, so that they give the same history as etlgen.

func list(items []string) string { return strings.Join(items, ", ") }

func (s shape) declarations() string {
	return list(s.each(func(c column) string { return c.name + " " + c.sqlType }))
}

func (s shape) of(alias string) string {
	return list(s.each(func(c column) string { return alias + "." + c.name }))
}

func (s shape) casts() string {
	return list(s.each(func(c column) string { return fmt.Sprintf("TRY_CAST(NULLIF(e.%s, N'') AS %s)", c.name, c.sqlType) }))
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

// baseline is the tables of a process, and its procedure up to the statement that closes changed versions.
func (s shape) baseline(name, extraColumns, middle, changed, hashes string) []string {
	raw := list(s.each(func(c column) string { return c.name + "_E1" }))
	var checks strings.Builder
	for i, test := range s.tests() {
		fmt.Fprintf(&checks, "INSERT INTO dbo.%[1]sError (RowId, Test) SELECT RowId, %[2]d FROM dbo.%[1]sStage WHERE %[3]s;\n", name, i, test)
	}
	return []string{
		fmt.Sprintf(`
			CREATE TABLE dbo.%[1]sStage (RowId bigint NOT NULL, ErrorCount int, %[2]s, %[3]s%[4]s);
			CREATE TABLE dbo.%[1]sError (RowId bigint NOT NULL, Test int NOT NULL);
			CREATE TABLE dbo.%[1]s (VersionId bigint IDENTITY PRIMARY KEY, ValidFrom datetime2 NOT NULL, ValidTill datetime2, %[3]s%[4]s);
			CREATE UNIQUE INDEX %[1]sOpen ON dbo.%[1]s (Id) WHERE ValidTill IS NULL;`,
			name, list(s.each(func(c column) string { return c.name + "_E1 nvarchar(max)" })), s.declarations(), extraColumns),
		fmt.Sprintf(`
			CREATE PROCEDURE dbo.Run%[1]s AS
			BEGIN
				SET NOCOUNT ON;
				DECLARE @Now datetime2 = SYSUTCDATETIME();
				BEGIN TRANSACTION;
				TRUNCATE TABLE dbo.%[1]sStage;
				TRUNCATE TABLE dbo.%[1]sError;
				INSERT INTO dbo.%[1]sStage WITH (TABLOCK) (RowId, %[2]s, %[3]s) SELECT e._RowId, %[4]s, %[5]s FROM E1.Plain AS e;
				%[6]s
				INSERT INTO dbo.%[1]sError (RowId, Test) SELECT RowId, -1 FROM dbo.%[1]sStage
					WHERE Id IN (SELECT Id FROM dbo.%[1]sStage GROUP BY Id HAVING COUNT(*) > 1);
				UPDATE s SET ErrorCount = e.Errors FROM dbo.%[1]sStage AS s
					JOIN (SELECT RowId, COUNT(*) AS Errors FROM dbo.%[1]sError GROUP BY RowId) AS e ON e.RowId = s.RowId;
				%[7]s
				UPDATE h SET ValidTill = @Now FROM dbo.%[1]s AS h JOIN dbo.%[1]sStage AS s ON s.Id = h.Id WHERE h.ValidTill IS NULL
					AND s.ErrorCount IS NULL AND (%[8]s);
				UPDATE h SET ValidTill = @Now FROM dbo.%[1]s AS h WHERE h.ValidTill IS NULL
					AND NOT EXISTS (SELECT 1 FROM dbo.%[1]sStage AS s WHERE s.Id = h.Id);
				SELECT s.RowId INTO #new FROM dbo.%[1]sStage AS s WHERE s.ErrorCount IS NULL
					AND NOT EXISTS (SELECT 1 FROM dbo.%[1]s AS h WHERE h.Id = s.Id AND h.ValidTill IS NULL);
				INSERT INTO dbo.%[1]s (ValidFrom, %[3]s%[9]s) SELECT @Now, %[3]s%[9]s FROM dbo.%[1]sStage WHERE RowId IN (SELECT RowId FROM #new);
				COMMIT TRANSACTION;
			END;`, name, raw, list(s.names()), s.of("e"), s.casts(), checks.String(), middle, changed, hashes),
	}
}

// byHand is the layered pattern: plain TRY_CAST, a statement per check, the error count, the hashes, SCD2.
func (s shape) byHand() []string {
	texts := s[1:].each(func(c column) string { return fmt.Sprintf("ISNULL(CAST(%s AS nvarchar(200)), N'~')", c.name) })
	hash := fmt.Sprintf(`UPDATE dbo.HandStage SET KeyHash = HASHBYTES('SHA2_256', CAST(Id AS nvarchar(11))),
		RowHash = HASHBYTES('SHA2_256', CAST(N'' AS nvarchar(max)) + %s) WHERE ErrorCount IS NULL;`, strings.Join(texts, " + N'|' + "))
	return s.baseline("Hand", ", KeyHash binary(32), RowHash binary(32)", hash, "h.RowHash <> s.RowHash", ", KeyHash, RowHash")
}

// snapshot is the shape of a dbt snapshot: no hashes, but a comparison of every column.
func (s shape) snapshot() []string {
	differs := s[1:].each(func(c column) string {
		return fmt.Sprintf("h.%[1]s <> s.%[1]s OR h.%[1]s IS NULL AND s.%[1]s IS NOT NULL OR h.%[1]s IS NOT NULL AND s.%[1]s IS NULL", c.name)
	})
	return s.baseline("Snapshot", "", "", strings.Join(differs, " OR "), "")
}
