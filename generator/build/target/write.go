// Package target builds the procedures that load the rows of L2 into the user's table.
package target

import (
	"encoding/json"
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// loading is the statements that take the rows s of L2 to the rows t of the user's table.
type loading struct {
	*part.Table
	Ownership
	To           *model.Destination
	KeyNames     []tsql.Ident
	Match        tsql.SQL // empty when no row can be adopted
	Rekeys       bool     // an adopted row is given our key, by which it is found from then on
	Updates      []tsql.SQL
	InsertNames  []tsql.SQL
	InsertValues []tsql.SQL
	SelfColumns  []*model.Column

	inserted []*model.Column
	paired   []*model.Column // by which an inserted row is told from the others
}

// AddModules adds what takes a target's rows out of L2.
func AddModules(b *part.Builder, t *part.Table) {
	b.Module(schema.View, t.Pending(), t.ID(), "target/pending", t)
	if t.Target.Load == nil {
		b.Step(t, "Mark", "target/mark", t)
		return
	}
	l := newLoading(t)
	b.Module(schema.Procedure, t.Procedure("Verify"), t.ID(), "target/verify", l)
	b.Destinations = append(b.Destinations, schema.Destination{Table: l.To.Table, FindNarrower: b.Render("target/narrower_columns", l)})
	b.Step(t, "Prepare", "target/prepare", l)
	b.Step(t, "Write", "target/write", l)
	b.Step(t, "Remove", "target/remove", l)
	b.Step(t, "Refuse", "target/refuse", l)
}

func newLoading(t *part.Table) *loading {
	l := &loading{Table: t, Ownership: NewOwnership(t.Table), To: t.Target.Load, KeyNames: model.Idents(t.Key), SelfColumns: model.Where(t.Columns, (*model.Column).IsSelfReference)}
	inserted := model.Where(t.Columns, func(c *model.Column) bool { return c.Load != model.Never && !c.IsSelfReference() })
	updated := model.Where(inserted, func(c *model.Column) bool {
		return c.Load == model.Always && (!c.IsKey || l.To.Identity != "" && (l.To.Match != nil || l.HasTextKey()))
	})
	l.InsertNames, l.InsertValues, l.Updates = tsql.Qualified("", model.Idents(inserted)), tsql.Qualified("s", model.Idents(inserted)), t.Assignments(model.Idents(updated))
	if flag := l.To.FlagColumn; flag != "" {
		l.InsertNames, l.InsertValues, l.Updates = append(l.InsertNames, flag.Of("")), append(l.InsertValues, "0"), append(l.Updates, flag.Of("")+" = 0")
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
		switch {
		case c.Type.Family() != tsql.Characters:
			return left + " = " + right
		case c.CaseSensitive:
			return left + " = " + right + " COLLATE DATABASE_DEFAULT AND " + tsql.AsUnicode(left) + " = " + tsql.AsUnicode(right) + " COLLATE " + tsql.Binary
		default:
			return left + " = " + right + " COLLATE DATABASE_DEFAULT AND " + tsql.Fold(tsql.AsUnicode(left)) + " = " + tsql.Fold(tsql.AsUnicode(right))
		}
	}), " AND ")
}

// HasTextKey says that two keys may be equal to the table and not to us, as 'A' and 'A ' are.
func (l *loading) HasTextKey() bool {
	return slices.ContainsFunc(l.Key, func(c *model.Column) bool { return c.Type.Family() == tsql.Characters })
}

// LoadedColumns lists, as JSON, the columns that an update writes, with their former names.
func (l *loading) LoadedColumns() tsql.Text {
	type loaded struct {
		Name string `json:"name"`
		Was  string `json:"was,omitempty"`
	}
	all := []loaded{}
	for _, c := range l.Columns {
		if c.Load == model.Always {
			all = append(all, loaded{c.Name, c.Was})
		}
	}
	if l.To.FlagColumn != "" {
		all = append(all, loaded{Name: string(l.To.FlagColumn)})
	}
	list, _ := json.Marshal(all) // strings cannot fail
	return tsql.Text(list)
}

// ColumnCatalog is sys.columns in the database of the user's table.
func (l *loading) ColumnCatalog() tsql.Path {
	database := l.To.Table[max(0, len(l.To.Table)-3):max(0, len(l.To.Table)-2)]
	return slices.Concat(database, tsql.Path{"sys", "columns"})
}

// Declared has a row for each inserted column, with what the table's type must offer to hold its values.
func (l *loading) Declared() []tsql.SQL {
	return tsql.Each(l.inserted, func(c *model.Column) tsql.SQL {
		need := c.Type.Needs()
		orNull := func(n int) tsql.SQL {
			if n == 0 {
				return "CAST(NULL AS int)"
			}
			return tsql.Int(n)
		}
		return tsql.Row(tsql.Literal(c.Name), tsql.Literal(c.Type.String()), tsql.Literal(" "+need.ChangedBy+" "), tsql.Int(need.Scale), orNull(need.Digits), orNull(need.Length))
	})
}

// KeyOf lists the key's columns under a table alias.
func (l *loading) KeyOf(alias string) tsql.SQL {
	return tsql.Join(tsql.Qualified(alias, l.KeyNames), ", ")
}

// PairedOf lists the columns that tell inserted rows apart.
func (l *loading) PairedOf(alias string) tsql.SQL {
	return tsql.Join(tsql.Qualified(alias, model.Idents(l.paired)), ", ")
}

// PairHash is the hash of those columns in the row s.
func (l *loading) PairHash() tsql.SQL { return tsql.RowHash(model.Fields(l.paired, "s")) }

// StoredKeyValue is the business key of the row s as the log shows it.
func (l *loading) StoredKeyValue() tsql.SQL {
	return part.SideBySide(tsql.Each(l.Key, func(c *model.Column) tsql.SQL {
		return part.LoggedValue(c, sqltype.TextOfKnown(c.Ident().Of("s"), c.Type, c.Type))
	}))
}

// IdentityType declares the identity in a temporary table.
func (l *loading) IdentityType() tsql.SQL {
	if l.To.IdentityType.Family() == tsql.Characters {
		return tsql.F("%s COLLATE DATABASE_DEFAULT", l.To.IdentityType)
	}
	return tsql.F("%s", l.To.IdentityType)
}
