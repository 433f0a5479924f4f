package operations

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/layers"
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/vault"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// forget is the data of operations/forget, the procedure that erases one business key from a table.
type forget struct {
	*part.Table
	*layers.KeyText
	Delivered []tsql.SQL // the parts of the key in the input table, as text
	Vault     vault.Erasure
	Followers []*model.Table // the targets whose key is this table's
}

// addForgets adds each table's Forget procedure, after those that it calls.
func addForgets(b *part.Builder) {
	var tables []*model.Table
	followers := map[*model.Table][]*model.Table{}
	for _, entity := range slices.Backward(b.Project.Order) {
		t := b.Entries[entity].Table
		if t == nil {
			continue
		}
		tables = append(tables, t)
		for _, e := range t.DependsOn {
			if parent := b.Entries[e].Table; parent != nil && t.HasKey() && takesKeyOf(t, parent) {
				followers[parent] = append(followers[parent], t)
			}
		}
	}
	b.Each(tables, func(b *part.Builder, t *model.Table) { addForget(b, t, followers[t]) })
}

func addForget(b *part.Builder, t *model.Table, followers []*model.Table) {
	if !t.HasKey() {
		return
	}
	f := forget{
		Table: part.NewTable(t), KeyText: layers.NewKeyText(t),
		Followers: followers, Vault: vault.NewErasure(b.Project, t),
	}
	for i, c := range f.Conversions {
		if c.Function != nil { // an erasure is too rare to need the short form
			f.Conversions[i].Short = ""
		}
	}
	for _, c := range t.Key {
		delivered := c.Ident().Of("")
		if t.Format == model.DBTable {
			delivered = sqltype.TextOfKnown(delivered, c.SourceType, c.Type)
		}
		f.Delivered = append(f.Delivered, delivered+" COLLATE DATABASE_DEFAULT")
	}
	b.Step(f.Table, "Forget", "operations/forget", f)
}

// takesKeyOf reports whether a target selects the key of parent unchanged, so that both have the same key hash.
func takesKeyOf(target, parent *model.Table) bool {
	return target.Kind == model.TargetKind && slices.EqualFunc(target.Key, parent.Key, func(ours, theirs *model.Column) bool {
		return !mayChangeValue(ours, theirs) && sqltype.HashAlike(ours.Type, theirs.Type) && ours.CaseSensitive == theirs.CaseSensitive &&
			target.Selects(ours.From, parent, theirs)
	})
}

// mayChangeValue reports whether the settings of a target's column can store another value than the one that it selects.
func mayChangeValue(c, selected *model.Column) bool {
	r := c.Reading
	return c.Resolve != nil || c.Prepare != "" || r.ImpliedDecimals > 0 || r.Round && c.Type.Scale < selected.Type.Scale ||
		c.Type.Family() == tsql.Characters && r.Trim && !selected.Reading.Trim
}
