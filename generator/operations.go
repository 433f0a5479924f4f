package generator

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// addOperations adds what keeps a process in service: retention, erasure and the roles.
func (b *builder) addOperations() {
	if b.set == nil {
		return // only tables are wanted, and there are none here
	}
	b.module(schema.Function, etl("MentionsKey"), "", "ops_mentions_key", nil)
	b.module(schema.Procedure, etl("PurgeTable"), "", "ops_purge_table", nil)
	b.module(schema.Procedure, etl("Purge"), "", "ops_purge", nil)
	b.module(schema.Procedure, etl("AcceptKey"), "", "ops_accept_key", nil)
	b.module(schema.Procedure, etl("ForgetRejectedRow"), "", "ops_forget_rejected_row", nil)
	b.module(schema.Procedure, etl("ForgetKey"), "", "ops_forget_key", nil)
	b.addForgetting()
	b.addRoles()
}

// addRoles grants on schemas, so that a new table needs no new grant.
func (b *builder) addRoles() {
	all := b.Schemas()
	only := func(names ...tsql.Ident) []tsql.Ident {
		return slices.DeleteFunc(names, func(name tsql.Ident) bool { return !slices.Contains(all, name) })
	}
	var discards, rejected []tsql.Object
	for _, t := range b.project.Tables {
		if t.Kind == model.SourceKind {
			discards, rejected = append(discards, t.Procedure("Discard")), append(rejected, t.Rejected())
		}
	}
	b.Scripts = append(b.Scripts, schema.Script{Purpose: "The roles.", SQL: b.render("ops_roles", struct {
		Roles                        []string
		All, Landing, Work, Outgoing []tsql.Ident
		Discards, Rejected           []tsql.Object
	}{[]string{"etl_loader", "etl_runner", "etl_reader"}, all, only("E0", "E1"), only("T1", "L1"), only("L2"), discards, rejected})})
}
