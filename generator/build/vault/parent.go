package vault

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// addParentTable adds the table of a hub or link, with the columns and indexes that all of them have.
func addParentTable(b *part.Builder, p *model.Parent, s schema.Table) {
	s.Columns = slices.Concat(vaultColumns, s.Columns)
	s.Indexes = slices.Insert(s.Indexes, 0, schema.PrimaryKey("_KeyHash"))
	if len(p.PITs) > 0 {
		s.Indexes = append(s.Indexes, jobIndex)
	}
	addTable(b, &p.Entity, "", s)
}

// parentLoad is the data of vault/parent, the load of a hub or link.
type parentLoad struct {
	vaultPart
	Inputs        []parentInput
	GhostValues   []tsql.SQL // of the own columns; empty for a link that needs no ghost row
	NonHistorized *nonHistorized
	own           []schema.Column // the columns besides vaultColumns
}

func newParentLoad(p *model.Parent, own []schema.Column, ghostValue tsql.SQL) parentLoad {
	load := parentLoad{vaultPart: newVaultPart(&p.Entity), own: own}
	if p.Kind == model.HubKind || len(p.PITs) > 0 {
		load.GhostValues = slices.Repeat([]tsql.SQL{ghostValue}, len(own))
	}
	return load
}

// addModules adds the load of a hub or link, and its erasure.
func (p parentLoad) addModules(b *part.Builder, parent *model.Parent) {
	addStep(b, p.Entity, "Load", "vault/parent", p, slice.Map(p.Inputs, func(in parentInput) input { return in.input })...)
	addParentErasure(b, parent)
}

// Names lists the own columns.
func (p parentLoad) Names() []tsql.SQL {
	return tsql.Each(p.own, func(c schema.Column) tsql.SQL { return c.Name.Of("") })
}

// Declarations declares the own columns for a temporary table.
func (p parentLoad) Declarations() []tsql.SQL {
	return tsql.Each(p.own, func(c schema.Column) tsql.SQL {
		if c.Type.Family() == tsql.Characters {
			return tsql.F("%s %s COLLATE DATABASE_DEFAULT NULL", c.Name, c.Type)
		}
		return tsql.F("%s %s NULL", c.Name, c.Type)
	})
}

// parentInput is one source of a hub or link.
type parentInput struct {
	input
	Mappings []parentMapping
	WaitsFor []hubWatermark // a link reads no further than these hubs have
	// SkipsDeletes is for a change feed, whose delete of an unknown key has no values and would link it to the ghost row.
	SkipsDeletes bool
}

// parentMapping is one mapping, with the values of the parent's own columns.
type parentMapping struct {
	hashKey
	Number int
	Values []tsql.SQL
}

func newParentInput(p *model.Parent, source *model.Table, values func(*model.Mapping) []tsql.SQL) parentInput {
	var in parentInput
	var expressions []tsql.SQL
	for i, m := range p.Mappings {
		if m.Source == source {
			mapping := parentMapping{newHashKey(m), i + 1, values(m)}
			in.Mappings = append(in.Mappings, mapping)
			expressions = slices.Concat(expressions, mapping.expressions(), tsql.Qualified("s", model.Idents(m.Payload)))
		}
	}
	in.input = newInput(&source.Entity, source.History(), expressions...)
	return in
}
