package schema

import (
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Nullable declares a technical column that allows NULL.
func Nullable(name tsql.Ident, declaration string) Column {
	return Column{Name: name, Type: tsql.MustType(declaration)}
}

// NotNull declares a technical column that always has a value.
func NotNull(name tsql.Ident, declaration string) Column {
	return Column{Name: name, Type: tsql.MustType(declaration), NotNull: true}
}

// Identity declares a column that numbers its rows.
func Identity(name tsql.Ident, declaration string) Column {
	return Column{Name: name, Type: tsql.MustType(declaration), NotNull: true, Identity: true}
}

// WithDefault gives the column a default constraint.
func (c Column) WithDefault(value tsql.SQL) Column {
	c.Default = value
	return c
}

// OneOf declares a column of states, which a constraint limits to the given ones.
func OneOf(name tsql.Ident, states ...string) Column {
	c := NotNull(name, "varchar(10)")
	c.Values = tsql.SQL("'" + strings.Join(states, "', '") + "'")
	return c
}

// RenamedFrom gives the name that the column had in an earlier release.
func (c Column) RenamedFrom(former tsql.Ident) Column {
	c.Was = former
	return c
}

// PrimaryKey declares a clustered primary key.
func PrimaryKey(columns ...tsql.Ident) Index {
	return Index{Primary: true, Unique: true, Clustered: true, Columns: columns}
}

// IndexOn declares a plain index.
func IndexOn(suffix string, columns ...tsql.Ident) Index {
	return Index{Suffix: suffix, Columns: columns}
}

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
