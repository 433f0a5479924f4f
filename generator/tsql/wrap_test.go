package tsql

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWrapBreaksWhereTheLineBindsLoosest(t *testing.T) {
	// Each ~ stands for a name of 70 characters.
	expand := func(sql string) SQL { return SQL(strings.ReplaceAll(sql, "~", "["+strings.Repeat("ä", 68)+"]")) }
	for line, want := range map[string]string{
		"SELECT ~, ~":                               "SELECT ~, ~",
		"SELECT ~, ~, ~;\nGO":                       "SELECT ~, ~,\n    ~;\nGO",
		"IF 1\n  WHERE (~ OR ~) AND ~ = 1":          "IF 1\n  WHERE (~ OR ~)\n      AND ~ = 1",
		"WHERE ~ = 1 AND 2 BETWEEN ~ AND ~":         "WHERE ~ = 1\n    AND 2 BETWEEN ~ AND ~",
		"SET @a = F(~ + ~ + ~)":                     "SET @a\n    = F(~ + ~\n        + ~)",
		"SELECT ~ FROM ~ WHERE ~ <= 1 -- a, b OR c": "SELECT ~\n    FROM ~\n    WHERE ~ <= 1 -- a, b OR c",
		"PRINT N'~, ~, ~\n~, ~, ~'":                 "PRINT N'~, ~, ~\n~, ~, ~'",
		"BEGIN\n    -- ~ ~ ~\nEND":                  "BEGIN\n    -- ~ ~\n    -- ~\nEND",
	} {
		got := Wrap(expand(line))
		assert.Equal(t, expand(want), got, line)
		assert.Equal(t, Digest(expand(line)), Digest(got), line)
	}
}
