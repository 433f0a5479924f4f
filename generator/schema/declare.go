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
