package operations

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

func addAssertions(b *part.Builder) {
	for _, a := range b.Project.Assertions {
		b.Entries[&a.Entity] = &part.Entry{History: b.ETL("Error"), Steps: []part.Step{{Name: "load", Procedure: a.Procedure()}}}
		b.Module(schema.Procedure, a.Procedure(), a.ID(), "operations/assertion", a)
		bound := binding{Query: &model.Target{With: a.With, Select: a.Select}, From: "[_query]"}
		b.Scripts = append(b.Scripts, schema.Script{Purpose: tsql.Comment("the SELECT of " + a.ID()), SQL: b.Render("deploy/bind", bound)})
	}
}
