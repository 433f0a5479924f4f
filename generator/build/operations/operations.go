// Package operations builds what keeps a process in service: retention, erasure, the roles and the binding of the user's SQL.
package operations

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// AddModules adds the procedures for retention, erasure, preview and undo, the view etl.Attention, and the roles.
func AddModules(b *part.Builder) {
	b.Module(schema.Function, part.ETL("MentionsKey"), "", "operations/mentions_key", nil)
	b.SystemProcedures("operations", "PurgeTable", "Purge", "AcceptKey", "ForgetRejectedRow", "ForgetKey")
	b.SystemProcedures("operations", "PreviewDelivery", "UndoDelivery", "RequeueDelivery")
	addAttention(b)
	addForget(b)
	addRoles(b)
}

// addRoles grants on schemas, so that a new table needs no new grant.
func addRoles(b *part.Builder) {
	all := b.Schemas()
	only := func(names ...tsql.Ident) []tsql.Ident {
		return slices.DeleteFunc(names, func(name tsql.Ident) bool { return !slices.Contains(all, name) })
	}
	var discards, rejected []tsql.Object
	for _, t := range b.Project.Tables {
		if t.Kind == model.SourceKind {
			discards, rejected = append(discards, t.Procedure("Discard")), append(rejected, t.Rejected())
		}
	}
	b.Scripts = append(b.Scripts, schema.Script{Purpose: "The roles.", SQL: b.Render("deploy/roles", struct {
		Roles                        []string
		All, Landing, Work, Outgoing []tsql.Ident
		Discards, Rejected           []tsql.Object
	}{[]string{"etl_loader", "etl_runner", "etl_reader"}, all, only("E0", "E1"), only("T1", "L1"), only("L2"), discards, rejected})})
}
