package part

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Table is the template data of a source or target.
type Table struct {
	*model.Table
	IsTarget   bool
	Inputs     []Input
	InputNames []tsql.SQL
	Stored     []tsql.Ident // the columns that go from T1 to T2
	Untracked  []tsql.Ident
}

// Input is one column of the input table.
type Input struct {
	Column *model.Column
	Name   tsql.Ident
	Part   int // of a composite resolve
}

// Delivered is the column of T1 or L1 that keeps the input's text.
func (in Input) Delivered() tsql.Ident { return model.DeliveredName(in.Name) }

// NewTable prepares the lists of columns.
func NewTable(m *model.Table) *Table {
	t := &Table{Table: m, IsTarget: m.Kind == model.TargetKind}
	for _, c := range m.Columns {
		for part, name := range c.Inputs() {
			t.Inputs = append(t.Inputs, Input{c, name, part})
			t.InputNames = append(t.InputNames, name.Of(""))
		}
		t.Stored = append(t.Stored, tsql.Ident(storedField(c, "").Name))
		if c.Untracked {
			t.Untracked = append(t.Untracked, t.Stored[len(t.Stored)-1])
		}
	}
	for _, f := range searchFields(m, "") {
		t.Stored, t.Untracked = append(t.Stored, tsql.Ident(f.Name)), append(t.Untracked, tsql.Ident(f.Name))
	}
	return t
}

// storedField is what the history stores and hashes for a column. For a self-reference that is the parent's key hash,
// since the value itself is known only after the load.
func storedField(c *model.Column, alias string) tsql.Field {
	if c.IsSelfReference() {
		return tsql.Field{Name: string(c.ParentKey()), Value: c.ParentKey().Of(alias), Type: tsql.HashType}
	}
	return c.Field(alias)
}

// Overwrites reports whether a job can change values in a stored version that no later run could read again.
func (t *Table) Overwrites() bool { return t.IsSCD1 || t.Untracked != nil && !t.Restates() }

// StoredOf lists Stored under a table alias.
func (t *Table) StoredOf(alias string) []tsql.SQL { return tsql.Qualified(alias, t.Stored) }

// DeclaredOf lists the declared columns under a table alias.
func (t *Table) DeclaredOf(alias string) []tsql.SQL {
	return tsql.Qualified(alias, model.Idents(t.Columns))
}

// Assignments set columns to those of the table s.
func (t *Table) Assignments(columns []tsql.Ident) []tsql.SQL {
	return tsql.Each(columns, func(c tsql.Ident) tsql.SQL { return c.Of("") + " = " + c.Of("s") })
}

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
