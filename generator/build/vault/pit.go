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
	Inputs   []input // the parent and the satellites
	Pointers []pointer
}

// pointer is the two columns of a point-in-time table that lead to a satellite's row. For a satellite with a child key
// they are the arguments of its function _AsOf.
type pointer struct {
	Satellite         tsql.Object
	KeyHash, LoadDate tsql.Ident
}

func newPointer(s *model.Satellite) pointer {
	to := pointer{s.VaultObject(""), tsql.Ident(s.Name + "_KeyHash"), tsql.Ident(s.Name + "_LoadDate")}
	if s.ChildKey != nil {
		// Not _LoadDate, since a join on that would find only the children that changed last.
		to.LoadDate = tsql.Ident(s.Name + "_AsOf")
	}
	return to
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
	addTable(b, &m.Entity, "", t)
}

func addPITModules(b *part.Builder, m *model.PIT) {
	names := tsql.Each(m.Satellites, func(s *model.Satellite) tsql.SQL { return tsql.Literal(s.Name) })
	p := pit{vaultPart: newVaultPart(&m.Entity), Inputs: []input{newInput(&m.Parent.Entity, m.Parent.VaultObject(""), names...)}}
	for _, s := range m.Satellites {
		to := newPointer(s)
		p.Inputs, p.Pointers = append(p.Inputs, newInput(&s.Entity, to.Satellite, names...)), append(p.Pointers, to)
	}
	b.Module(schema.Function, m.VaultObject("_AsOf"), m.ID(), "vault/pit_as_of", p)
	addStep(b, &m.Entity, "Rewrite", "vault/pit_rewrite", p)
	addStep(b, &m.Entity, "Load", "vault/pit", p, p.Inputs...)
}
