// Package operations builds the procedures for retention, erasure and undo, the roles, and the deploy's checks of the user's SQL.
package operations

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/schema"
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
