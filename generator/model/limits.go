package model

import (
	"database/sql"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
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

// PointerBytes is the size of the pointer to a value that SQL Server has moved off the row. Shorter values are never moved.
const PointerBytes = 24

// RowRoom returns the bytes left in a row whose columns all hold long values. If it is negative, some rows do not fit.
func RowRoom(columns []schema.Column) int {
	const header, versionTag, forwarding = 8, 14, 14
	room := maxRowBytes - header - versionTag - forwarding - (len(columns)+7)/8
	for _, c := range columns {
		if c.Type.Varying() {
			room -= 2 + PointerBytes
		} else {
			room -= c.Type.Size()
		}
	}
	return room
}

// Oversized is the message about a row that does not fit.
const Oversized = "The row's values exceed SQL Server's limit of 8,060 bytes per row. Split the table."

// FitsInput reports whether a row of delivered text fits in E1, and in the table of rejected rows.
func FitsInput(values []sql.NullString) bool {
	room := maxRowBytes - 2*technicalBytes - len(values)*2 - len(values)/8
	if room >= len(values)*PointerBytes {
		return true
	}
	for _, v := range values {
		room -= min(2*tsql.Length(v.String), PointerBytes)
	}
	return room >= 0
}
