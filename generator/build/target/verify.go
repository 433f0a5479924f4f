package target

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// ColumnCatalog is sys.columns in the database of the user's table.
func (l *load) ColumnCatalog() tsql.Path { return ColumnCatalogOf(l.To.Table) }

// ColumnCatalogText is its name as a literal, or NULL for a table on another server.
func (l *load) ColumnCatalogText() tsql.SQL {
	if len(l.To.Table) == 4 {
		return tsql.Null
	}
	return l.ColumnCatalog().Text()
}

// ColumnCatalogOf is sys.columns in the database of a table.
func ColumnCatalogOf(table tsql.Path) tsql.Path {
	database := table[max(0, len(table)-3):max(0, len(table)-2)]
	return slices.Concat(database, tsql.Path{"sys", "columns"})
}

// Declared has a row for each inserted column, with what the table's type must offer to hold its values.
func (l *load) Declared() []tsql.SQL {
	return tsql.Each(l.inserted, func(c *model.Column) tsql.SQL {
		need := sqltype.NeedsOf(c.Type)
		if c.IsKey || slices.Contains(l.To.Match, c) {
			need.ChangedBy = strings.TrimSpace(need.ChangedBy + " " + need.UnequalIn)
		}
		orNull := func(n int) tsql.SQL {
			if n == 0 {
				return "CAST(NULL AS int)"
			}
			return tsql.Int(n)
		}
		return tsql.Row(tsql.Literal(c.Name), tsql.Literal(c.Type.String()), tsql.Literal(" "+need.ChangedBy+" "),
			tsql.Int(need.Scale), orNull(need.Digits), orNull(need.Length))
	})
}
