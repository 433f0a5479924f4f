package generator

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// table is a source or target as its templates see it.
type table struct {
	*model.Table
	IsTarget   bool
	inputs     []input
	InputNames []tsql.SQL
	Stored     []tsql.Ident // the columns that go from T1 to T2
	Untracked  []tsql.Ident
}

// input is one column of the input table.
type input struct {
	column *model.Column
	name   tsql.Ident
	part   int // of a composite resolve
}

func (in input) delivered() tsql.Ident { return in.name + "_E1" }

func newTable(m *model.Table) *table {
	t := &table{Table: m, IsTarget: m.Kind == model.TargetKind}
	for _, c := range m.Columns {
		for part, name := range c.Inputs() {
			t.inputs = append(t.inputs, input{c, name, part})
			t.InputNames = append(t.InputNames, name.Of(""))
		}
		t.Stored = append(t.Stored, tsql.Ident(storedField(c, "").Name))
		if c.Untracked {
			t.Untracked = append(t.Untracked, t.Stored[len(t.Stored)-1])
		}
	}
	return t
}

func isSelf(c *model.Column) bool { return c.Resolve != nil && c.Resolve.Self }

// storedField is what the history stores and hashes for a column. For a self-reference that is the parent's key hash,
// since the value itself is known only after the load.
func storedField(c *model.Column, alias string) tsql.Field {
	if isSelf(c) {
		return tsql.Field{Name: string(c.ParentKey()), Value: c.ParentKey().Of(alias), Type: tsql.HashType}
	}
	return c.Field(alias)
}

func (t *table) fields(alias string, untracked bool) []tsql.Field {
	var fields []tsql.Field
	for _, c := range t.Columns {
		if !c.IsKey && c.Untracked == untracked {
			fields = append(fields, storedField(c, alias))
		}
	}
	return fields
}

// RowHash is the hash of the tracked columns.
func (t *table) RowHash() tsql.SQL { return tsql.RowHash(t.fields("", false)) }

// UntrackedHash is the hash of the other attributes.
func (t *table) UntrackedHash(alias string) tsql.SQL { return tsql.RowHash(t.fields(alias, true)) }

// StoredOf lists Stored under a table alias.
func (t *table) StoredOf(alias string) []tsql.SQL { return qualified(alias, t.Stored) }

// DeclaredOf lists the declared columns under a table alias.
func (t *table) DeclaredOf(alias string) []tsql.SQL { return qualified(alias, idents(t.Columns)) }

// Assignments set columns to those of the table s.
func (t *table) Assignments(columns []tsql.Ident) []tsql.SQL {
	return each(columns, func(c tsql.Ident) tsql.SQL { return c.Of("") + " = " + c.Of("s") })
}

// addTable adds everything that belongs to a source or target.
func (b *builder) addTable(m *model.Table) {
	t := newTable(m)
	e := &entry{table: m, history: m.History()}
	b.entries[&m.Entity] = e
	b.addLayers(t)
	if b.set == nil {
		return
	}
	b.module(schema.View, t.Current(), t.ID(), "current", t)
	b.addBindings(m)
	var extract tsql.SQL
	switch {
	case m.Format.IsDocument():
		if err := b.shred(m); b.err == nil {
			b.err = err
		}
		e.steps = append(e.steps, step{"extract", t.Procedure("Extract")})
	case m.Format.IsPulled():
		extract = b.step(t, "Extract", "extract_"+string(m.Format), newExtraction(t))
	}
	typing := newTyping(t)
	functions := typing.functions()
	b.Modules = append(b.Modules, functions...)
	meaning := []tsql.SQL{extract, b.step(t, "Type", "type", typing), b.step(t, "Check", "check", newChecking(t)), b.step(t, "Hash", "hash", t)}
	for _, f := range functions {
		meaning = append(meaning, f.Definition)
	}
	e.definition = tsql.Digest(meaning...)
	b.step(t, "Historize", "historize", t)
	if !t.IsTarget {
		b.step(t, "Discard", "discard", t)
	}
	if t.IsTarget {
		b.addLoad(t)
	}
}

// step adds one of a table's own procedures and enters it in the catalog.
func (b *builder) step(t *table, verb, template string, data any) tsql.SQL {
	e := b.entries[&t.Entity]
	e.steps = append(e.steps, step{strings.ToLower(verb), t.Procedure(verb)})
	return b.module(schema.Procedure, t.Procedure(verb), t.ID(), template, data)
}
