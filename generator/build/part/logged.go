package part

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Masked replaces a sensitive value in the error log.
const Masked tsql.SQL = "N'***'"

// LoggedValue is what the error log may show of a column's value.
func LoggedValue(c *model.Column, value tsql.SQL) tsql.SQL {
	if c.Masked {
		return Masked
	}
	return value
}

// ColumnList names some columns in the error log.
func ColumnList(columns []*model.Column) tsql.SQL {
	return tsql.LiteralOrNull(strings.Join(model.Names(columns), ", "))
}

// SideBySide joins the values of several columns for the error log.
func SideBySide(values []tsql.SQL) tsql.SQL {
	switch len(values) {
	case 0:
		return tsql.Null
	case 1:
		return values[0]
	}
	return "CONCAT(" + tsql.Join(values, ", N' | ', ") + ")"
}

// TypedText is the typed value of a column as readable text.
func TypedText(c *model.Column, alias string) tsql.SQL {
	return sqltype.TextOfKnown(c.Ident().Of(alias), c.Type, c.Type)
}

// Label shows the typed values of some columns side by side, as far as they may be logged.
func Label(columns []*model.Column, alias string) tsql.SQL {
	return SideBySide(tsql.Each(columns, func(c *model.Column) tsql.SQL { return LoggedValue(c, TypedText(c, alias)) }))
}
