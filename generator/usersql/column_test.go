package usersql

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/etlgen/etlgen/generator/tsql"
)

func TestReturnsColumn(t *testing.T) {
	for sql, want := range map[tsql.SQL]bool{
		"SELECT TOP (10) Id FROM T2.C":                                         true,
		"SELECT DISTINCT TOP 5 PERCENT WITH TIES Id FROM T2.C ORDER BY 1":      true,
		"SELECT Id FROM T2.O EXCEPT SELECT Id FROM T2.C":                       false,
		"SELECT Id, Name FROM T2.C":                                            true,
		"SELECT DISTINCT * FROM [T2].[C] WHERE Id IN (SELECT Id FROM T2.O)":    true,
		"SELECT COALESCE(a, b) AS x, c.[Id] FROM T2.O o JOIN T2.C AS c ON 1=1": true,
		"SELECT Id = C.Id FROM T2.C LEFT JOIN T2.O ON 1=1":                     true,
		"SELECT c.Id AS Id FROM T2.O o, T2.C c":                                true,
		"SELECT o.Id FROM T2.O o JOIN T2.C c ON c.Id = o.Buyer":                false,
		"SELECT o.* FROM T2.O o JOIN T2.C c ON c.Id = o.Buyer":                 false,
		"SELECT ParentId AS Id, Id AS Child FROM T2.C":                         false,
		"SELECT Id + 1 AS Id FROM T2.C":                                        false,
		"SELECT MAX(Id) Id FROM T2.C":                                          false,
		"SELECT Id FROM T2.C UNION SELECT Id FROM T2.O":                        false,
		"SELECT Id FROM T2.O WHERE Buyer IN (SELECT Id FROM T2.C)":             false,
		"SELECT Id FROM (SELECT Other AS Id FROM T2.C) AS c":                   false,
	} {
		assert.Equal(t, want, ReturnsColumn(sql, "Id", tsql.Object{Schema: "T2", Name: "C"}, "Id"), sql)
	}
}

func TestTables(t *testing.T) {
	for sql, want := range map[tsql.SQL]string{
		"SELECT TRIM('x' FROM a), b FROM T2.C WHERE a IN (1, b) ORDER BY a, b":                      "T2.C",
		"SELECT 1 FROM T2.C c, (x JOIN db..y ON f(a, b) = 1) CROSS APPLY dbo.f(a, b)":               "T2.C x db..y dbo.f",
		"SELECT (SELECT 1 FROM a) FROM (SELECT x, y FROM b) AS d, OPENJSON(x) j":                    "a b",
		"SELECT 1 FROM (VALUES (a, b), (c, d)) AS v (x, y) JOIN a WITH (NOLOCK, READPAST) ON 1 = 1": "a",
		"WITH q (n, m) AS (SELECT 1, 2 FROM a), r AS (SELECT 1 FROM q) SELECT 1 FROM r":             "a",
		"WITH q AS (SELECT 1 FROM a) SELECT 1 FROM q JOIN q AS p ON 1 = 1":                          "a a",
	} {
		var got []string
		for _, table := range Tables(sql) {
			got = append(got, table.Plain())
		}
		assert.Equal(t, want, strings.Join(got, " "), sql)
	}
}
