package generator

import (
	"encoding/json"
	"slices"

	"github.com/etlgen/etlgen/generator/convert"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// loading is the statements that take the rows s of L2 to the rows t of the user's table.
type loading struct {
	*table
	ownership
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

// addLoad adds what takes a target's rows out of L2.
func (b *builder) addLoad(t *table) {
	b.module(schema.View, t.Pending(), t.ID(), "pending", t)
	if t.Target.Load == nil {
		b.step(t, "Mark", "mark", t)
		return
	}
	l := newLoading(t)
	b.module(schema.Procedure, t.Procedure("Verify"), t.ID(), "verify", l)
	b.Destinations = append(b.Destinations, schema.Destination{Table: l.To.Table, FindNarrower: b.render("narrower_columns", l)})
	b.step(t, "Prepare", "prepare", l)
	b.step(t, "Write", "write", l)
	b.step(t, "Remove", "remove", l)
	b.step(t, "Refuse", "refuse", l)
}

func newLoading(t *table) *loading {
	l := &loading{table: t, ownership: newOwnership(t.Table), To: t.Target.Load, KeyNames: idents(t.Key), SelfColumns: where(t.Columns, isSelf)}
	inserted := where(t.Columns, func(c *model.Column) bool { return c.Load != model.Never && !isSelf(c) })
	updated := where(inserted, func(c *model.Column) bool {
		return c.Load == model.Always && (!c.IsKey || l.To.Identity != "" && (l.To.Match != nil || l.HasTextKey()))
	})
	l.InsertNames, l.InsertValues, l.Updates = qualified("", idents(inserted)), qualified("s", idents(inserted)), t.Assignments(idents(updated))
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
	return tsql.Join(each(columns, func(c *model.Column) tsql.SQL {
		left, right := c.Ident().Of(theirs), c.Ident().Of(ours)
		switch {
		case c.Type.Family() != tsql.Characters:
			return left + " = " + right
		case c.CaseSensitive:
			return left + " = " + right + " COLLATE DATABASE_DEFAULT AND " + asUnicode(left) + " = " + asUnicode(right) + " COLLATE " + tsql.Binary
		default:
			return left + " = " + right + " COLLATE DATABASE_DEFAULT AND " + tsql.Fold(asUnicode(left)) + " = " + tsql.Fold(asUnicode(right))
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
	return each(l.inserted, func(c *model.Column) tsql.SQL {
		need := c.Type.Needs()
		orNull := func(n int) tsql.SQL {
			if n == 0 {
				return "CAST(NULL AS int)"
			}
			return number(n)
		}
		return row(text(c.Name), text(c.Type.String()), text(" "+need.ChangedBy+" "), number(need.Scale), orNull(need.Digits), orNull(need.Length))
	})
}

// KeyOf lists the key's columns under a table alias.
func (l *loading) KeyOf(alias string) tsql.SQL { return tsql.Join(qualified(alias, l.KeyNames), ", ") }

// PairedOf lists the columns that tell inserted rows apart.
func (l *loading) PairedOf(alias string) tsql.SQL {
	return tsql.Join(qualified(alias, idents(l.paired)), ", ")
}

// PairHash is the hash of those columns in the row s.
func (l *loading) PairHash() tsql.SQL { return tsql.RowHash(model.Fields(l.paired, "s")) }

// StoredKeyValue is the business key of the row s as the log shows it.
func (l *loading) StoredKeyValue() tsql.SQL {
	return sideBySide(each(l.Key, func(c *model.Column) tsql.SQL {
		return unlessSensitive(c, convert.TextOfKnown(c.Ident().Of("s"), c.Type, c.Type))
	}))
}

// IdentityType declares the identity in a temporary table.
func (l *loading) IdentityType() tsql.SQL {
	if l.To.IdentityType.Family() == tsql.Characters {
		return tsql.F("%s COLLATE DATABASE_DEFAULT", l.To.IdentityType)
	}
	return tsql.F("%s", l.To.IdentityType)
}
