package part

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// DerivedColumn is a column whose name is that of a declared one, with or without a suffix.
func DerivedColumn(c *model.Column, name tsql.Ident, t tsql.Type) schema.Column {
	column := schema.Column{Name: name, Type: t, DecimalSeparator: c.Reading.DecimalSeparator, Masked: c.Masked || c.Sensitive}
	if c.Was != "" {
		column.Was = tsql.Ident(c.Was + strings.TrimPrefix(string(name), c.Name))
	}
	return column
}

// StoredColumn is a declared column as the history has it.
func StoredColumn(c *model.Column) schema.Column {
	column := DerivedColumn(c, c.Ident(), c.Type)
	column.NotNull, column.Note = c.IsKey, tsql.Comment(c.Description)
	return column
}

// KeyParts describes a business key for the migrations.
func KeyParts(key []*model.Column) []schema.KeyPart {
	return slice.Map(key, func(c *model.Column) schema.KeyPart {
		return schema.KeyPart{Column: c.Ident(), CaseSensitive: c.CaseSensitive && c.Type.IsText()}
	})
}
