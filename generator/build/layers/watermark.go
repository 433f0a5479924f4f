package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Watermark is nil for a table that is copied whole.
func (x extraction) Watermark() *model.Watermark { return x.Source.Watermark }

// BoundType holds any value of the watermark's column, less the overlap. SQL Server can seek the column by it.
func (x extraction) BoundType() tsql.Type {
	switch t := x.Watermark().Type(); t.Family() {
	case tsql.Integer:
		return tsql.MustType("bigint")
	case tsql.Decimal:
		return tsql.Type{Name: "decimal", Precision: 38, Scale: t.Scale}
	case tsql.Date, tsql.DateTime:
		return tsql.MustType("datetime2(7)")
	case tsql.DateTimeOffset:
		return tsql.MustType("datetimeoffset(7)")
	default:
		return t
	}
}

// ExecuteAtSource names the sp_executesql that runs in the database of the copied table.
func (x extraction) ExecuteAtSource() tsql.SQL {
	table := x.Source.Table
	if len(table) <= 2 {
		return "sp_executesql"
	}
	return tsql.SQL(slices.Concat(table[:len(table)-2], tsql.Path{"sys", "sp_executesql"}).String())
}

// NameAtSource is the name of the copied table within its own database.
func (x extraction) NameAtSource() tsql.Path {
	name := x.Source.Table[len(x.Source.Table)-2:]
	if name[0] == "" {
		name = name[1:]
	}
	return name
}

// CopiedKey hashes the key of CopiedTexts under the alias e.
func (x extraction) CopiedKey() *KeyText { return NewKeyText(x.Table.Table) }

// CopiedRowHash is the hash of CopiedTexts under the alias e.
func (x extraction) CopiedRowHash() tsql.SQL {
	return tsql.TextHash("CAST(N'' AS nvarchar(max))", tsql.Each(x.Columns, func(c *model.Column) tsql.SQL { return c.Ident().Of("e") }))
}

// CopiedTexts spells each value of the input's row e, under the name of its column.
func (x extraction) CopiedTexts() []tsql.SQL {
	return tsql.Each(x.Columns, func(c *model.Column) tsql.SQL {
		return sqltype.TextOfKnown(c.Ident().Of("e"), c.SourceType, c.Type) + " AS " + c.Ident().Of("")
	})
}

func addOverlapTable(b *part.Builder, t *part.Table) {
	if !t.HasOverlap() {
		return
	}
	layer(b, t, (*model.Table).Overlap, schema.Table{
		Role: schema.Work, Purpose: "The hashes of the copied rows that the watermark's overlap will read again.",
		Columns: []schema.Column{
			schema.NotNull("_RowHash", "binary(32)"),
			schema.NotNull("_DeliveryId", "bigint"),
			schema.NotNull("_RowId", "bigint"),
			schema.Nullable("_KeyHash", "binary(32)"),
		},
		Indexes: []schema.Index{schema.PrimaryKey("_RowHash", "_DeliveryId", "_RowId")},
	})
}
