package layers

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// firstValue reads a column from the document or, failing that, from a folder in _File that is named like it.
func (s *shredding) firstValue(c *model.Column, read func(path string, alias int) (tsql.SQL, error)) (tsql.SQL, error) {
	value, err := s.firstOfPaths(c, read)
	if !s.Table.NamesFolder(c.From) {
		return value, err
	}
	folder := strings.ToLower(c.From) + "="
	start := tsql.F("NULLIF(CHARINDEX(%s, N'/' + d.[_File]), 0) + %d", tsql.Literal("/"+folder), tsql.Length(folder))
	rest := tsql.F("SUBSTRING(d.[_File], %s, 260)", start)
	return tsql.F("COALESCE(%s, REPLACE(LEFT(%s, CHARINDEX(N'/', %[2]s + N'/') - 1), N'%%2F', N'/'))", value, rest), err
}

// firstOfPaths reads a column's path and its aliases, and takes the first that finds one value.
// What does not fit a path is a fault only if none finds one.
func (s *shredding) firstOfPaths(c *model.Column, read func(path string, alias int) (tsql.SQL, error)) (tsql.SQL, error) {
	if len(c.Aliases) == 0 {
		return read(c.From, 0)
	}
	first := len(s.Faults)
	var values []tsql.SQL
	for alias, path := range c.Addresses() {
		own := len(s.Faults)
		text, err := read(path, alias)
		if err != nil {
			return "", err
		}
		value := tsql.SQL("CASE")
		for _, fault := range s.Faults[own:] {
			if fault.Value == text {
				value += " WHEN " + fault.When + " THEN NULL"
			}
		}
		values = append(values, value+" WHEN "+sqltype.NotBlank(text)+" THEN "+text+" END")
	}
	value := "COALESCE(" + tsql.Join(values, ", ") + ")"
	for i := first; i < len(s.Faults); i++ {
		s.Faults[i].When += " AND " + sqltype.NotBlank(s.Faults[i].Value) + " AND " + value + " IS NULL"
	}
	return value, nil
}
