package generator

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/convert"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// keyText types and hashes a business key that stands, as a JSON array of texts, in p.[Parts].
type keyText struct {
	Parts   []tsql.SQL // the select list of the alias e
	Applies []tsql.SQL
	Hash    tsql.SQL
}

func newKeyText(t *model.Table) *keyText {
	var k keyText
	var y typing
	var unreadable []tsql.SQL
	key := model.Fields(t.Key, "")
	for i, c := range t.Key {
		raw := c.Ident().Of("e")
		key[i].Value = y.convert(reading(c), raw, c.Name)
		unreadable = append(unreadable, cutFaults(reading(c), raw, key[i].Value)...)
		k.Parts = append(k.Parts, tsql.F("CAST(JSON_VALUE(p.[Parts], '$[%d]') AS nvarchar(max)) COLLATE DATABASE_DEFAULT AS %s", i, c.Ident()))
	}
	k.Applies, k.Hash = y.Applies, hashUnless(unreadable, key)
	return &k
}

// forgetting is the statements that erase one business key from a table.
type forgetting struct {
	*model.Table
	*keyText
	IsTarget  bool
	Delivered []tsql.SQL // the parts of the key in the input table, as text
	Vault     vaultErasure
	Followers []*model.Table // the targets whose key is this table's
}

// addForgetting adds each table's Forget procedure, after those that it calls.
func (b *builder) addForgetting() {
	followers := map[*model.Table][]*model.Table{}
	for _, entity := range slices.Backward(b.project.Order) {
		t := b.entries[entity].table
		if t == nil {
			continue
		}
		f := forgetting{Table: t, keyText: newKeyText(t), IsTarget: t.Kind == model.TargetKind, Followers: followers[t], Vault: b.vaultErasure(t)}
		for _, c := range t.Key {
			delivered := c.Ident().Of("")
			if t.Format == model.DBTable {
				delivered = convert.TextOfKnown(delivered, c.SourceType, c.Type)
			}
			f.Delivered = append(f.Delivered, delivered+" COLLATE DATABASE_DEFAULT")
		}
		b.module(schema.Procedure, t.Procedure("Forget"), t.ID(), "ops_forget", f)
		for _, e := range t.DependsOn {
			if parent := b.entries[e].table; parent != nil && takesKeyOf(t, parent) {
				followers[parent] = append(followers[parent], t)
			}
		}
	}
}

// KeyNames lists the key's columns for a message.
func (f forgetting) KeyNames() string { return strings.Join(model.Names(f.Key), ", ") }

// takesKeyOf reports whether a target's key is certain to be that of parent, value for value and hash for hash.
func takesKeyOf(target, parent *model.Table) bool {
	return target.Kind == model.TargetKind && slices.EqualFunc(target.Key, parent.Key, func(ours, theirs *model.Column) bool {
		returns := func(table tsql.Object) bool {
			return usersql.ReturnsColumn(target.Target.Select, ours.From, table, theirs.Name)
		}
		return ours.Resolve == nil && model.HashAlike(ours.Type, theirs.Type) && ours.CaseSensitive == theirs.CaseSensitive &&
			(returns(parent.Current()) || returns(parent.History()))
	})
}
