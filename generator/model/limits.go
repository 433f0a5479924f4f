package model

import (
	"database/sql"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// SQL Server's limits, and what etlgen's technical columns take of them.
const (
	mostColumns      = 1024
	technicalColumns = 12
	mostRowBytes     = 8060
	technicalBytes   = 200
	mostKeyColumns   = 32
	mostKeyBytes     = 1700
)

// PointerBytes is what stays in a row of a value that SQL Server has moved out. A shorter value stays whole.
const PointerBytes = 24

// RowRoom is the bytes that are left in a row whose columns all hold long values. Where it is negative, some rows do not fit.
func RowRoom(columns []schema.Column) int {
	const header, versionTag, forwarding = 8, 14, 14
	room := mostRowBytes - header - versionTag - forwarding - (len(columns)+7)/8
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
const Oversized = "The row's values need more than the 8,060 bytes that SQL Server has for a row. Split the table."

// FitsInput reports whether a row of delivered text fits in E1, and in the table of rejected rows.
func FitsInput(values []sql.NullString) bool {
	room := mostRowBytes - 2*technicalBytes - len(values)*2 - len(values)/8
	if room >= len(values)*PointerBytes {
		return true
	}
	for _, v := range values {
		room -= min(2*tsql.Length(v.String), PointerBytes)
	}
	return room >= 0
}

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
			lower := strings.ToLower(string(name))
			if other := taken[lower]; other != nil {
				l.errorf(here, "the column %s needs the name %s too, and letter case does not tell names apart; rename one", other.Name,
					string(name))
				break
			}
			if excess := tsql.Length(string(name)) - tsql.MaxName; excess > 0 {
				l.errorf(here, "shorten it by %d: %s would pass SQL Server's %d characters",
					excess, strings.Replace(string(name), c.Name, "<Name>", 1), tsql.MaxName)
				break
			}
			taken[lower] = c
		}
		if c.Prepare != "" {
			l.checkPrepare(t, c, at.key("columns").index(i).key("prepare"))
		}
		rowBytes += 2 // the offset of the delivered text
		if !c.Type.Varying() {
			rowBytes += c.Type.Size()
		}
	}
	if stored > mostColumns {
		l.errorf(at.key("columns"), "%s would need %d columns, two for each of yours, and SQL Server allows %d; split the table",
			t.Typed().Plain(), stored, mostColumns)
	}
	if rowBytes > mostRowBytes {
		l.errorf(at.key("columns"),
			"a row would take at least %d bytes, and SQL Server allows %d; use varchar or nvarchar in place of char and nchar",
			rowBytes, mostRowBytes)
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
	if len(key) > mostKeyColumns || width > mostKeyBytes {
		l.errorf(at, "the key has %d columns and %d bytes, and SQL Server indexes at most %d and %d; make it narrower",
			len(key), width, mostKeyColumns, mostKeyBytes)
	}
}
