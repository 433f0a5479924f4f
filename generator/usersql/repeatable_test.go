package usersql

import (
	"testing"

	"github.com/etlgen/etlgen/generator/tsql"
)

func TestIsVolatile(t *testing.T) {
	for sql, want := range map[tsql.SQL]bool{
		"[Due] < [Sent] AND ISNUMERIC([Code]) = 1": false,
		"[User] = N'GETDATE()' AND Next > 0":       false,
		"[Due] < GETDATE()":                        true,
		"[Due] < CURRENT_DATE":                     true,
		"[Tenant] <> SESSION_CONTEXT(N'tenant')":   true,
		"[Server] <> @@SERVERNAME":                 true,
		"[No] IN (SELECT [No] FROM dbo.Blocked)":   true,
		"dbo.IsBlocked([No]) = 1":                  true,
	} {
		if got := IsVolatile(sql); got != want {
			t.Errorf("IsVolatile(%q) = %v", sql, got)
		}
	}
}

func TestIsRepeatable(t *testing.T) {
	for sql, want := range map[tsql.SQL]bool{
		"SELECT Id, CAST(SUM(a * (1 - b)) AS decimal(9,2)) FROM T2.X WHERE _JobInstanceId > @Since GROUP BY Id": true,
		"WITH c (Id) AS (SELECT Id FROM (VALUES (1)) AS v (Id)) SELECT N'GETDATE()' FROM c /* NEWID() */":       true,
		"SELECT DATEDIFF(day, Born, getdate()) FROM T2.X":                                                       false,
		"SELECT CURRENT_TIMESTAMP":                false,
		"SELECT @@SERVERNAME":                     false,
		"SELECT SESSION_CONTEXT(N'k')":            false,
		"SELECT a FROM T2.X_AsOf('20240101')":     true,
		"SELECT NEXT VALUE FOR dbo.Numbers":       false,
		"SELECT a FROM T2.X TABLESAMPLE (5 ROWS)": false,
	} {
		if got := IsRepeatable(sql); got != want {
			t.Errorf("IsRepeatable(%q) = %v", sql, got)
		}
	}
}
