package laws

import (
	"fmt"
	"strings"
)

// saveTables copies the rows that a deploy has left, and returns a batch that empties every table and puts those back.
// That is much quicker than another deploy. Identities go on counting, which no law minds.
func (s *site) saveTables() string {
	var empty, fill string
	// A table with a foreign key is emptied before its parent, and filled after it.
	tables := s.Lines(s.t, `SELECT CONCAT(QUOTENAME(SCHEMA_NAME(t.schema_id)), '.', QUOTENAME(t.name)) FROM sys.tables AS t
		ORDER BY (SELECT COUNT(*) FROM sys.foreign_keys AS k WHERE k.parent_object_id = t.object_id) DESC`)
	for i, table := range tables {
		empty += "DELETE FROM " + table + ";\n"
		if len(s.Lines(s.t, "SELECT TOP (1) 1 FROM "+table)) == 0 {
			continue
		}
		const ofTable = " FROM sys.columns WHERE object_id = OBJECT_ID(@p1) AND "
		columns := strings.Join(s.Lines(s.t, "SELECT QUOTENAME(name)"+ofTable+"is_computed = 0", table), ", ")
		s.Must(s.t, fmt.Sprintf("SELECT %s INTO dbo.Saved%d FROM %s", columns, i, table))
		insert := fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM dbo.Saved%d;\n", table, columns, i)
		if len(s.Lines(s.t, "SELECT 1"+ofTable+"is_identity = 1", table)) > 0 {
			insert = fmt.Sprintf("SET IDENTITY_INSERT %s ON; %s SET IDENTITY_INSERT %[1]s OFF;\n", table, insert)
		}
		fill = insert + fill
	}
	return empty + fill
}
