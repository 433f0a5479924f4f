package schema

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Column finds a column by name, without regard to case. It is nil if there is none.
func (t *Table) Column(name tsql.Ident) *Column {
	for i := range t.Columns {
		if strings.EqualFold(string(t.Columns[i].Name), string(name)) {
			return &t.Columns[i]
		}
	}
	return nil
}

// IndexName is the name of one of the table's indexes or of its primary key.
func (t *Table) IndexName(index Index) tsql.Ident {
	name := "IX_"
	switch {
	case index.Primary:
		name = "PK_"
	case index.Unique:
		name = "UX_"
	}
	name += string(t.Name.Name)
	if index.Suffix != "" {
		name += "_" + index.Suffix
	}
	return tsql.Fit(name)
}

// DefaultName is the name of a column's default constraint.
func (t *Table) DefaultName(column tsql.Ident) tsql.Ident {
	return tsql.Fit("DF_" + string(t.Name.Name) + "_" + string(column))
}

// CheckName is the name of the constraint on a column's values.
func (t *Table) CheckName(column tsql.Ident) tsql.Ident {
	return tsql.Fit("CK_" + string(t.Name.Name) + "_" + string(column))
}

// Default is the qualified name of a column's default constraint.
func (t *Table) Default(column tsql.Ident) tsql.Object {
	return tsql.Object{Schema: t.Name.Schema, Name: t.DefaultName(column)}
}

// Schemas lists, sorted, the schemas that hold the tables and modules.
func (d *Database) Schemas() []tsql.Ident {
	names := slice.Map(d.Tables, func(t Table) tsql.Ident { return t.Name.Schema })
	names = append(names, slice.Map(d.Modules, func(m Module) tsql.Ident { return m.Name.Schema })...)
	slices.Sort(names)
	return slices.Compact(names)
}

// OwnSchemas is Schemas without those of the user's, which have other objects too.
func (d *Database) OwnSchemas() []tsql.Ident {
	return (&Database{Tables: slice.Filter(d.Tables, func(t Table) bool { return !t.IsUsers }), Modules: d.Modules}).Schemas()
}
