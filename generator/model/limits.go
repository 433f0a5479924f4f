package model

import (
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// SQL Server's limits, and how much of them etlgen's technical columns use.
const (
	maxColumns       = 1024
	technicalColumns = 12
	maxRowBytes      = 8060
	technicalBytes   = 200
	maxKeyColumns    = 32
	maxKeyBytes      = 1700
)

// checkLimits refuses a table that SQL Server could not create, or whose key it could not index.
func (l *loader) checkLimits(t *Table, at place) {
	if len(t.Columns) == 0 {
		l.errorf(at.key("columns"), "declare at least one column")
	}
	stored, rowBytes := technicalColumns, technicalBytes
	taken := map[string]*Column{}
	for i, c := range t.Columns {
		here := at.key("columns").index(i).key("name")
		for _, name := range c.typedColumns() {
			stored++
			folded := foldName(string(name))
			if other := taken[folded]; other != nil {
				l.errorf(here, "the column %s also uses the name %s (names ignore letter case and spellings such as ß for ss); rename one",
					other.Name, string(name))
				break
			}
			if excess := tsql.Length(string(name)) - tsql.MaxName; excess > 0 {
				l.errorf(here, "shorten it by %d: %s would exceed SQL Server's limit of %d characters",
					excess, strings.Replace(string(name), c.Name, "<Name>", 1), tsql.MaxName)
				break
			}
			taken[folded] = c
		}
		rowBytes += 2 // the offset of the delivered text
		if !c.Type.Varying() {
			rowBytes += c.Type.Size()
		}
	}
	if stored > maxColumns {
		l.errorf(at.key("columns"), "%s would need %d columns, two for each of yours, and SQL Server allows %d; split the table",
			t.Typed().Plain(), stored, maxColumns)
	}
	if rowBytes > maxRowBytes {
		l.errorf(at.key("columns"),
			"a row would take at least %d bytes, and SQL Server allows %d; use varchar or nvarchar instead of char and nchar",
			rowBytes, maxRowBytes)
	}
	l.checkKeyWidth(t.Key, at.key("key"))
}

func (l *loader) checkKeyWidth(key []*Column, at place) {
	width := 0
	for _, c := range key {
		if c.Type.Length == tsql.Max {
			l.errorf(at, "%s is %s, which SQL Server cannot index; give it a length", c.Name, c.Type)
		}
		width += c.Type.Size()
	}
	if len(key) > maxKeyColumns || width > maxKeyBytes {
		l.errorf(at, "the key has %d columns and %d bytes, and SQL Server indexes at most %d and %d; make it narrower",
			len(key), width, maxKeyColumns, maxKeyBytes)
	}
}
