package vault

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// jobIndex lets a point-in-time table find the new rows of a hub, link or satellite.
var jobIndex = schema.Index{Suffix: "Job", Columns: []tsql.Ident{"_JobInstanceId"}, Include: []tsql.Ident{"_LoadDate"}}

// pit is the data of the templates of a point-in-time table.
type pit struct {
	vaultPart
	Feeds    []feed // the parent and the satellites
	Pointers []pointer
}

// pointer is the two columns of a point-in-time table that hold the primary key of a satellite's row.
type pointer struct {
	Satellite         tsql.Object
	KeyHash, LoadDate tsql.Ident
}

func newPointer(s *model.Satellite) pointer {
	return pointer{s.VaultObject(""), tsql.Ident(s.Name + "_KeyHash"), tsql.Ident(s.Name + "_LoadDate")}
}

func addPITTable(b *part.Builder, m *model.PIT) {
	t := schema.Table{
		Purpose: tsql.Comment("The satellite rows of each key of " + m.Parent.VaultObject("").Plain() + ", by period. " + m.Description),
		Columns: []schema.Column{
			schema.NotNull("_KeyHash", "binary(32)"),
			schema.NotNull("_ValidFrom", "datetime2(7)"),
			schema.Nullable("_ValidTill", "datetime2(7)"),
			schema.NotNull("_JobInstanceId", "bigint"),
		},
		Indexes: []schema.Index{schema.PrimaryKey("_KeyHash", "_ValidFrom")},
		Parents: []string{m.Parent.ID()},
	}
	for _, s := range m.Satellites {
		to, named := newPointer(s), &model.Column{Name: s.Name, Was: s.Was}
		t.Columns = append(t.Columns,
			part.DerivedColumn(named, to.KeyHash, tsql.HashType), part.DerivedColumn(named, to.LoadDate, tsql.MustType("datetime2(7)")))
	}
	vaultTable(b, &m.Entity, "", t)
}

func addPITModules(b *part.Builder, m *model.PIT) {
	names := tsql.Each(m.Satellites, func(s *model.Satellite) tsql.SQL { return tsql.Literal(s.Name) })
	p := pit{vaultPart: newVaultPart(&m.Entity), Feeds: []feed{newFeed(&m.Parent.Entity, m.Parent.VaultObject(""), names...)}}
	for _, s := range m.Satellites {
		to := newPointer(s)
		p.Feeds, p.Pointers = append(p.Feeds, newFeed(&s.Entity, to.Satellite, names...)), append(p.Pointers, to)
	}
	b.Module(schema.Function, m.VaultObject("_AsOf"), m.ID(), "vault/as_of", p)
	b.Module(schema.Procedure, m.VaultProcedure("Rewrite"), m.ID(), "vault/pit_rewrite", p)
	vaultLoad(b, &m.Entity, "vault/pit", p)
	entry := b.Entries[&m.Entity]
	entry.Steps = append(entry.Steps, part.Step{Name: "rewrite", Procedure: m.VaultProcedure("Rewrite")})
}
