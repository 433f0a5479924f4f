package main

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/tsql"
)

// The conditions of snapshots. They choose only what the manual shows, so that a later version is free to rebuild the rest.
const (
	// storedData is the histories with their hashes, the key maps, the vault and the user's tables.
	storedData = `(s.name IN (N'DV', N'crm', N'dbo') OR s.name IN (N'T2', N'L2') AND (LEFT(c.name, 1) <> N'_' OR c.name IN (
		N'_VersionId', N'_KeyHash', N'_RowHash', N'_ValidFrom', N'_ValidTill', N'_IsDeleted', N'_JobInstanceId', N'_Supersedes', N'_ToLoad')))`
	// storedState adds to that the delivered rows, the rejected rows and the logs.
	storedState = storedData + `
		OR s.name IN (N'E0', N'E1') AND LEFT(c.name, 1) <> N'_'
		OR t.name LIKE N'%Rejected' AND (LEFT(c.name, 1) <> N'_' OR c.name IN (N'_RejectedId', N'_State'))
		OR t.name IN (N'JobInstance', N'Error', N'Delivery') AND c.name IN (
			N'JobInstanceId', N'DeliveryId', N'TableName', N'Status', N'State', N'FileName', N'Watermark', N'RowsRead', N'RowsRejected',
			N'RowsInserted', N'RowsUpdated', N'RowsDeleted', N'DeletesHeld', N'BusinessKey', N'RuleName', N'ColumnName', N'Value', N'Message')`
)

// snapshot is the content of some tables at one moment, with the query that reads it again.
type snapshot struct {
	site  *site
	query string
	rows  []string
}

// snapshot reads the columns c of the tables t in the schemas s that meet a condition.
func (s *site) snapshot(condition string) snapshot {
	s.t.Helper()
	columns := map[string][]string{}
	for _, line := range s.Lines(s.t, `
		SELECT s.name, t.name, c.name FROM sys.tables AS t JOIN sys.schemas AS s ON s.schema_id = t.schema_id
		JOIN sys.columns AS c ON c.object_id = t.object_id WHERE `+condition) {
		parts := strings.Split(line, "|")
		table := tsql.Object{Schema: tsql.Ident(parts[0]), Name: tsql.Ident(parts[1])}.String()
		columns[table] = append(columns[table], tsql.Ident(parts[2]).String())
	}
	require.NotEmpty(s.t, columns, condition)
	taken := snapshot{site: s}
	for table, names := range columns {
		taken.query += "SELECT " + tsql.Text(table).String() + ", " + strings.Join(names, ", ") + " FROM " + table
		if strings.HasPrefix(table, "[E1]") {
			taken.query += " WHERE _RetryOf IS NULL" // the others are working copies of rejected rows
		}
		taken.query += ";\n"
	}
	// The rows that the second release rejected from an unprocessed delivery count as undone.
	taken.query = strings.NewReplacer("[_State]", rejectedState, "[_state]", rejectedState).Replace(taken.query)
	return taken.now()
}

const rejectedState = "CASE WHEN _State IN ('checked', 'discarded') THEN 'undone' ELSE _State END"

// now reads the same columns again.
func (s snapshot) now() snapshot {
	s.rows = slices.Sorted(slices.Values(s.site.Lines(s.site.t, s.query)))
	return s
}

func (s snapshot) requireUnchanged() {
	s.site.t.Helper()
	require.NotEmpty(s.site.t, s.rows, s.query)
	require.Equal(s.site.t, s.rows, s.now().rows)
}
