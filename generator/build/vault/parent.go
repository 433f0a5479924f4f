package vault

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

var keyPrefix = schema.Column{Name: "_KeyPrefix", Type: tsql.Type{Name: "nvarchar", Length: model.MaxKeyPrefix}}

// parentLoad is the data of vault/parent, the load of a hub or link.
type parentLoad struct {
	vaultPart
	Own         []schema.Column // the columns besides vaultColumns
	HasGhost    bool
	GhostValues []tsql.SQL
	Feeds       []parentFeed
}

// parentFeed is one source of a hub or link.
type parentFeed struct {
	feed
	Mappings []parentMapping
	Behind   []watermark // of the hubs that a link must not get ahead of
	// SkipsDeletes keeps the delete of a key that was never live, which has no values, from linking it to the ghost row.
	SkipsDeletes bool
}

// parentMapping is one mapping, with the values of the parent's own columns.
type parentMapping struct {
	hashKey
	Number int
	Values []tsql.SQL
}

type watermark struct{ TableName, Mapping string }

// Names lists the own columns.
func (p parentLoad) Names() []tsql.SQL {
	return tsql.Each(p.Own, func(c schema.Column) tsql.SQL { return c.Name.Of("") })
}

// Declarations declares the own columns for a temporary table.
func (p parentLoad) Declarations() []tsql.SQL {
	return tsql.Each(p.Own, func(c schema.Column) tsql.SQL {
		if c.Type.Family() == tsql.Characters {
			return tsql.F("%s %s COLLATE DATABASE_DEFAULT NULL", c.Name, c.Type)
		}
		return tsql.F("%s %s NULL", c.Name, c.Type)
	})
}

func hubTable(hub *model.Hub) schema.Table {
	s := schema.Table{Purpose: tsql.Comment("A hub: one row per business key. " + hub.Description), Columns: []schema.Column{keyPrefix}}
	for _, c := range hub.Key {
		s.Columns = append(s.Columns, vaultColumn(c))
	}
	s.Key = part.KeyParts(hub.Key)
	return s
}

func linkTable(link *model.Link) schema.Table {
	s := schema.Table{Purpose: tsql.Comment("A link: one row per combination of keys. " + link.Description)}
	for _, role := range link.Roles {
		hub := tsql.Comment(role.Hub.VaultObject("").Plain())
		s.Columns = append(s.Columns, schema.Column{Name: role.Column(), Type: tsql.HashType, NotNull: true, Note: hub})
		s.Key, s.Parents = append(s.Key, schema.KeyPart{Column: role.Column()}), append(s.Parents, role.Hub.ID())
		s.Indexes = append(s.Indexes, schema.IndexOn(string(role.Column()), role.Column()))
	}
	return s
}

// addParentTable adds the table of a hub or link, with the columns and indexes that all of them have.
func addParentTable(b *part.Builder, p *model.Parent, s schema.Table) {
	s.Columns = slices.Concat(vaultColumns, s.Columns)
	s.Indexes = slices.Insert(s.Indexes, 0, schema.PrimaryKey("_KeyHash"))
	if len(p.PITs) > 0 {
		s.Indexes = append(s.Indexes, jobIndex)
	}
	vaultTable(b, &p.Entity, "", s)
}

func addParentModules(b *part.Builder, p *model.Parent, own []schema.Column, ghostValue tsql.SQL) {
	load := parentLoad{
		vaultPart: newVaultPart(&p.Entity), Own: own,
		HasGhost: p.Kind == model.HubKind || len(p.PITs) > 0, GhostValues: slices.Repeat([]tsql.SQL{ghostValue}, len(own)),
	}
	for _, source := range p.Sources() {
		load.Feeds = append(load.Feeds, newParentFeed(p, source))
	}
	vaultLoad(b, &p.Entity, "vault/parent", load)
	addParentErasure(b, p)
}

func newParentFeed(p *model.Parent, source *model.Table) parentFeed {
	f := parentFeed{SkipsDeletes: p.Kind == model.LinkKind && source.IsOrdered() && !source.IsSCD1}
	var pieces []tsql.SQL
	for i, m := range p.Mappings {
		if m.Source != source {
			continue
		}
		r := parentMapping{hashKey: newHashKey(m), Number: i + 1}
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
		f.Mappings, pieces = append(f.Mappings, r), append(pieces, r.pieces()...)
	}
	f.feed = newFeed(&source.Entity, source.History(), pieces...)
	return f
}

// overwritten reports whether a key can change in a source's history without leaving a version.
func overwritten(key *model.HubKey, source *model.Table) bool {
	return slices.ContainsFunc(key.Columns, func(c *model.Column) bool { return !c.IsKey && (source.IsSCD1 || c.Untracked) })
}

func hubValues(key *model.HubKey) []tsql.SQL {
	values := []tsql.SQL{tsql.LiteralOrNull(key.Prefix)}
	for i, c := range key.Columns {
		value := c.Ident().Of("s")
		if c.Type.Padded() && !key.Hub.Key[i].Type.Padded() {
			value = "RTRIM(" + value + ")"
		}
		values = append(values, value)
	}
	return values
}
