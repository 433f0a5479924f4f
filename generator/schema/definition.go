package schema

import (
	"github.com/etlgen/etlgen/generator/tsql"
)

// ColumnDefinition is the data of the template deploy/column. It does not embed Column, which would make templates much slower.
type ColumnDefinition struct {
	Name                   tsql.Ident
	Type                   tsql.Type
	NotNull, Identity      bool
	Note                   tsql.Comment
	Default, Values        tsql.SQL
	DefaultName, CheckName tsql.Ident
}

// IndexDefinition is the data of the template deploy/index.
type IndexDefinition struct {
	Index
	Name        tsql.Ident
	Table       tsql.Object
	Compression tsql.SQL   // the value of DATA_COMPRESSION; empty leaves the option out
	Filegroup   tsql.Ident // empty leaves ON out
	IsRebuild   bool       // the index exists, with another storage
}

// DefineColumn adds the name of a column's default constraint.
func (t *Table) DefineColumn(c Column) ColumnDefinition {
	definition := ColumnDefinition{Name: c.Name, Type: c.Type, NotNull: c.NotNull, Identity: c.Identity, Note: c.Note, Default: c.Default}
	if c.Default != "" {
		definition.DefaultName = t.DefaultName(c.Name)
	}
	if c.Values != "" {
		definition.Values, definition.CheckName = c.Values, t.CheckName(c.Name)
	}
	return definition
}

// DefineIndex adds the names of an index and of its table, and the table's storage.
func (t *Table) DefineIndex(index Index) IndexDefinition {
	return IndexDefinition{
		Index: index, Name: t.IndexName(index), Table: t.Name, Compression: t.Storage.RowCompression(), Filegroup: t.Storage.Filegroup,
	}
}
