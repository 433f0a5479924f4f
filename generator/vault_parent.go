package generator

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

var keyPrefix = schema.Column{Name: "_KeyPrefix", Type: tsql.Type{Name: "nvarchar", Length: model.MaxKeyPrefix}}

// parentLoad is a hub or link as the template of its load sees it.
type parentLoad struct {
	vaultPart
	Own         []schema.Column // those besides vaultColumns
	HasGhost    bool
	GhostValues []tsql.SQL
	Feeds       []parentFeed
}

// parentFeed is one source of a hub or link.
type parentFeed struct {
	feed
	Readings []keyReading
	Behind   []watermark // those that it must not overtake
}

// keyReading is one mapping, with the values of the parent's own columns.
type keyReading struct {
	keying
	Number int
	Values []tsql.SQL
}

type watermark struct{ TableName, Mapping string }

// Names lists the own columns.
func (p parentLoad) Names() []tsql.SQL {
	return each(p.Own, func(c schema.Column) tsql.SQL { return c.Name.Of("") })
}

// Declarations declares the own columns for a temporary table.
func (p parentLoad) Declarations() []tsql.SQL {
	return each(p.Own, func(c schema.Column) tsql.SQL {
		if c.Type.Family() == tsql.Characters {
			return tsql.F("%s %s COLLATE DATABASE_DEFAULT NULL", c.Name, c.Type)
		}
		return tsql.F("%s %s NULL", c.Name, c.Type)
	})
}

func (b *builder) addHub(hub *model.Hub) {
	s := schema.Table{Purpose: tsql.Comment("A hub: one row per business key. " + hub.Description), Columns: []schema.Column{keyPrefix}}
	for _, c := range hub.Key {
		s.Columns = append(s.Columns, vaultColumn(c))
	}
	s.Key = (&table{Table: &model.Table{Key: hub.Key}}).keyParts()
	b.addParent(&hub.Parent, s, null)
}

func (b *builder) addLink(link *model.Link) {
	s := schema.Table{Purpose: tsql.Comment("A link: one row per combination of keys. " + link.Description)}
	for _, role := range link.Roles {
		s.Columns = append(s.Columns, schema.Column{Name: role.Column(), Type: tsql.HashType, NotNull: true, Note: tsql.Comment(role.Hub.VaultObject("").Plain())})
		s.Key, s.Parents = append(s.Key, schema.KeyPart{Column: role.Column()}), append(s.Parents, role.Hub.ID())
		s.Indexes = append(s.Indexes, index(string(role.Column()), role.Column()))
	}
	b.addParent(&link.Parent, s, ghost)
}

// addParent adds a hub or link, whose table s so far has what is particular to it.
func (b *builder) addParent(p *model.Parent, s schema.Table, ghostValue tsql.SQL) {
	load := parentLoad{
		vaultPart: newVaultPart(&p.Entity), Own: s.Columns,
		HasGhost: p.Kind == model.HubKind || len(p.PITs) > 0, GhostValues: slices.Repeat([]tsql.SQL{ghostValue}, len(s.Columns)),
	}
	for _, source := range p.Sources() {
		load.Feeds = append(load.Feeds, newParentFeed(p, source))
	}
	s.Columns = slices.Concat(vaultColumns, s.Columns)
	s.Indexes = slices.Insert(s.Indexes, 0, primaryKey("_KeyHash"))
	if len(p.PITs) > 0 {
		s.Indexes = append(s.Indexes, jobIndex)
	}
	b.vaultTable(&p.Entity, "", s)
	b.vaultLoad(&p.Entity, "vault_parent", load)
	b.addParentErasure(p)
}

func newParentFeed(p *model.Parent, source *model.Table) parentFeed {
	var f parentFeed
	var pieces []tsql.SQL
	for i, m := range p.Mappings {
		if m.Source != source {
			continue
		}
		r := keyReading{keying: newKeying(m), Number: i + 1}
		for _, key := range m.Keys {
			if p.Kind == model.HubKind {
				r.Values = hubValues(key)
				continue
			}
			r.Values = append(r.Values, roleHash(m, key))
			if !overwritten(key, source) {
				continue
			}
			if hub := (watermark{key.Hub.ID(), newParentFeed(&key.Hub.Parent, source).Mapping}); !slices.Contains(f.Behind, hub) {
				f.Behind = append(f.Behind, hub)
			}
		}
		f.Readings, pieces = append(f.Readings, r), append(pieces, r.pieces()...)
	}
	f.feed = newFeed(&source.Entity, source.History(), pieces...)
	return f
}

// overwritten reports whether a key can change in a source's history without leaving a version.
func overwritten(key *model.HubKey, source *model.Table) bool {
	return slices.ContainsFunc(key.Columns, func(c *model.Column) bool { return !c.IsKey && (source.OneVersion || c.Untracked) })
}

func hubValues(key *model.HubKey) []tsql.SQL {
	values := []tsql.SQL{textOrNull(key.Prefix)}
	for i, c := range key.Columns {
		value := c.Ident().Of("s")
		if c.Type.Padded() && !key.Hub.Key[i].Type.Padded() {
			value = "RTRIM(" + value + ")"
		}
		values = append(values, value)
	}
	return values
}

func textOrNull(s string) tsql.SQL {
	if s == "" {
		return null
	}
	return text(s)
}
