package part

import (
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Masked stands in the error log for a sensitive value.
const Masked tsql.SQL = "N'***'"

// LoggedValue is what the error log may show of a column's value.
func LoggedValue(c *model.Column, value tsql.SQL) tsql.SQL {
	if c.Masked {
		return Masked
	}
	return value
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
