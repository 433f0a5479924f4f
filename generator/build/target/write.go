// Package target builds the procedures that load the rows of L2 into the user's table.
package target

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// load is the data of the templates that write L2, under the alias s, to the user's table, under the alias t.
type load struct {
	*part.Table
	Ownership
	To           *model.Destination
	KeyNames     []tsql.Ident
	Match        tsql.SQL // empty when no row can be adopted
	Rekeys       bool     // rows are matched by other columns than the key, so an adopted row gets the key written to it
	Updates      []tsql.SQL
	InsertNames  []tsql.SQL
	InsertValues []tsql.SQL
	SelfColumns  []*model.Column

	inserted []*model.Column
	paired   []*model.Column // the columns that pair a row of OUTPUT with its row of L2
}

// AddModules adds a target's view of pending rows, and the procedures that load them.
func AddModules(b *part.Builder, t *part.Table) {
	b.Module(schema.View, t.Pending(), t.ID(), "target/pending", t)
	addRecheck(b, t)
	if t.Target.Load == nil {
		b.Step(t, "Mark", "target/mark", t)
		return
	}
	l := newLoad(t)
	b.Module(schema.Procedure, t.Procedure("Verify"), t.ID(), "target/verify", l)
	b.Destinations = append(b.Destinations, schema.Destination{Table: l.To.Table, FindNarrower: b.Render("target/narrower_columns", l)})
	b.Step(t, "BeginLoad", "target/begin_load", l)
	if t.LoadsHistory() {
		b.Step(t, "Write", "target/write_periods", l)
		b.Step(t, "Remove", "target/remove_periods", l)
	} else {
		b.Step(t, "Write", "target/write", l)
		b.Step(t, "Remove", "target/remove", l)
	}
	b.Step(t, "Refuse", "target/refuse", l)
	if l.Fingerprint("t") != "" {
		purpose := tsql.Comment("The missing fingerprints of " + t.ID())
		b.Scripts = append(b.Scripts, schema.Script{Purpose: purpose, SQL: b.Render("target/fill_fingerprints", l)})
	}
	if l.To.Unknown != nil {
		b.Scripts = append(b.Scripts, schema.Script{Purpose: tsql.Comment("load.unknown of " + t.ID()), SQL: b.Render("target/add_unknown", l)})
	}
}

func newLoad(t *part.Table) *load {
	l := &load{
		Table: t, Ownership: NewOwnership(t.Table), To: t.Target.Load, KeyNames: model.Idents(t.Key),
		SelfColumns: model.Where(t.Columns, (*model.Column).IsSelfReference),
	}
	inserted := model.Where(t.Columns, func(c *model.Column) bool { return c.Load != model.Never && !c.IsSelfReference() })
	updated := model.Where(inserted, func(c *model.Column) bool {
		return c.Load == model.Always && (!c.IsKey || l.To.Identity != "" && (l.To.Match != nil || l.HasTextKey()))
	})
	l.InsertNames, l.InsertValues = tsql.Qualified("", model.Idents(inserted)), tsql.Qualified("s", model.Idents(inserted))
	l.Updates = t.Assignments(model.Idents(updated))
	for _, cell := range filled(l.To) {
		l.InsertNames, l.InsertValues = append(l.InsertNames, cell.Column.Of("")), append(l.InsertValues, cell.Value)
		l.Updates = append(l.Updates, cell.Column.Of("")+" = "+cell.Value)
	}
	match := l.To.Match
	l.inserted, l.paired = inserted, inserted
	if !slices.ContainsFunc(t.Key, func(c *model.Column) bool { return c.Load == model.Never }) {
		l.paired = t.Key
		if match == nil {
			match = t.Key
		}
	}
	l.Match, l.Rekeys = equal(match, "t", "s"), !slices.Equal(match, t.Key)
	return l
}

// equal compares columns of the user's table with ours. The first comparison of text can use the table's index;
// the second keeps apart what only a collation takes for equal.
func equal(columns []*model.Column, theirs, ours string) tsql.SQL {
	return tsql.Join(tsql.Each(columns, func(c *model.Column) tsql.SQL {
		left, right := c.Ident().Of(theirs), c.Ident().Of(ours)
		if c.Type.Family() != tsql.Characters {
			return left + " = " + right
		}
		exact := tsql.Fold(tsql.AsUnicode(left)) + " = " + tsql.Fold(tsql.AsUnicode(right))
		if c.CaseSensitive {
			exact = tsql.AsUnicode(left) + " = " + tsql.AsUnicode(right) + " COLLATE " + tsql.Binary
		}
		return left + " = " + right + " COLLATE DATABASE_DEFAULT AND " + exact
	}), " AND ")
}

// HasTextKey says that two keys may be equal to the table and not to us, as 'A' and 'A ' are.
func (l *load) HasTextKey() bool {
	return slices.ContainsFunc(l.Key, func(c *model.Column) bool { return c.Type.Family() == tsql.Characters })
}

// KeyOf lists the key's columns under a table alias.
func (l *load) KeyOf(alias string) tsql.SQL {
	return tsql.Join(tsql.Qualified(alias, l.KeyNames), ", ")
}

// PairHash is the hash of the paired columns in the row s.
func (l *load) PairHash() tsql.SQL { return sqltype.RowHash(model.Fields(l.paired, "s")) }

// Output names the paired columns that the INSERT returns. Long text is read from the table instead:
// its column may be xml, which needs a cast.
func (l *load) Output() []tsql.Ident {
	return model.Idents(model.Where(l.paired, func(c *model.Column) bool { return !isLongText(c) }))
}

// PairsLongText reports whether Output leaves out a column.
func (l *load) PairsLongText() bool { return slices.ContainsFunc(l.paired, isLongText) }

// InsertedHash is PairHash for the output s, and the row t of the table.
func (l *load) InsertedHash() tsql.SQL {
	fields := model.Fields(l.paired, "s")
	for i, c := range l.paired {
		if isLongText(c) {
			fields[i].Value = tsql.AsUnicode(c.Ident().Of("t")) + " COLLATE DATABASE_DEFAULT"
		}
	}
	return sqltype.RowHash(fields)
}

func isLongText(c *model.Column) bool {
	return c.Type.Family() == tsql.Characters && c.Type.Length == tsql.Max
}

// StoredKeyValue is the business key of the row s as the log shows it.
func (l *load) StoredKeyValue() tsql.SQL { return part.Label(l.Key, "s") }

// IdentityType declares the identity in a temporary table.
func (l *load) IdentityType() tsql.SQL {
	if l.To.IdentityType.Family() == tsql.Characters {
		return tsql.F("%s COLLATE DATABASE_DEFAULT", l.To.IdentityType)
	}
	return tsql.F("%s", l.To.IdentityType)
}
