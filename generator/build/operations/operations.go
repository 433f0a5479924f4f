// Package operations builds the procedures for retention, erasure and undo, the roles, and the deploy's checks of the user's SQL.
package operations

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/vault"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// AddModules adds the procedures for retention, erasure, preview, undo and assertions, and the view etl.Attention.
func AddModules(b *part.Builder) {
	b.Module(schema.Function, b.ETL("MentionsKey"), "", "operations/mentions_key", nil)
	if b.Variables != nil {
		b.Module(schema.View, b.ETL("Variable"), "", "operations/variable", b.Variables)
	}
	b.SystemModules(true, schema.View, "operations", "HeldDelete")
	b.SystemProcedures(true, "operations", "TruncateWorkTable", "PurgeTable", "Purge", "ForgetInLogs", "ForgetRejectedRow", "ForgetKey")
	b.SystemProcedures(true, "operations", "PreviewDelivery")
	b.SystemProcedures(b.Uses.Dependencies, "operations", "UndoReaders")
	b.SystemProcedures(true, "operations", "UndoDelivery")
	b.SystemProcedures(b.Uses.Sets, "sets", "UndoSet")
	addAttention(b)
	addAssertions(b)
	addForgets(b)
}

// undo is the data of operations/undo, the procedure that takes jobs out of one history.
type undo struct {
	*part.Table
	Vault vault.Erasure
}

// AddUndo adds each table's Undo procedure and enters it in the catalog.
func AddUndo(b *part.Builder) {
	b.Each(b.Project.Tables, func(b *part.Builder, t *model.Table) {
		table := part.NewTable(t)
		b.Step(table, "Undo", "operations/undo", undo{table, vault.NewErasure(b.Project, t)})
	})
}

func addAssertions(b *part.Builder) {
	for _, a := range b.Project.Assertions {
		b.Entries[&a.Entity] = &part.Entry{History: b.ETL("Error"), Steps: []part.Step{{Name: "load", Procedure: a.Procedure()}}}
		b.Module(schema.Procedure, a.Procedure(), a.ID(), "operations/assertion", a)
		bound := binding{Query: &model.Target{With: a.With, Select: a.Select}, From: "[_query]"}
		b.Scripts = append(b.Scripts, schema.Script{Purpose: tsql.Comment("the SELECT of " + a.ID()), SQL: b.Render("deploy/bind", bound)})
	}
}

// expectedScopes is a source each of whose scopes can be overdue.
type expectedScopes struct {
	*model.Table
	Seconds int
	Label   tsql.SQL // the scope of the version s
}

func addAttention(b *part.Builder) {
	var data struct {
		part.Uses
		IsAnyExpected  bool
		ExpectedScopes []expectedScopes
	}
	data.Uses = b.Uses
	for _, t := range b.Project.Tables {
		data.IsAnyExpected = data.IsAnyExpected || t.Arrival.ExpectEvery > 0
		if every := t.Arrival.ExpectEvery; every > 0 && t.Scope != nil {
			data.ExpectedScopes = append(data.ExpectedScopes, expectedScopes{t, int(every.Seconds()), part.Label(t.Scope, "s")})
		}
	}
	b.Module(schema.View, b.ETL("Attention"), "", "operations/attention", data)
}
