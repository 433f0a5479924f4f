// Package system builds the schema etl with its catalog, logs and generic procedures.
package system

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// AddTables adds the catalog and the logs.
func AddTables(b *part.Builder) {
	addCatalogTables(b)
	addLogTables(b)
	addStateTables(b)
}

// AddModules adds the generic procedures, each after those it calls.
func AddModules(b *part.Builder) {
	u := b.Uses
	b.SystemProcedures(true, "system", "Raise", "FindTable", "Lock", "LockTable", "CallStep", "EmptyTable")
	b.SystemProcedures(u.Sensitive || u.Loads, "system", "DescribeError")

	b.SystemProcedures(u.Inbox, "replay", "TakeOverRequeued", "RepeatVerdicts", "RepeatDismissals")
	b.SystemProcedures(u.Append, "system", "SkipAppendedFiles")
	b.SystemProcedures(true, "system", "AddDelivery", "BeginDelivery", "EndDelivery", "DiscardDelivery")
	b.SystemProcedures(u.Copies, "system", "BeginCopy")
	b.SystemProcedures(u.Inbox, "replay", "RequeueDelivery", "RepeatCorrection")
	b.SystemProcedures(u.Inbox, "inbox", "AmendDelivery", "SetAside", "NoteInbox")
	b.SystemModules(u.Inbox, schema.Function, "replay", "FormerRejections")
	b.SystemModules(u.Inbox, schema.View, "replay", "UnfinishedReplay")

	b.SystemModules(true, schema.Function, "rejections", "RejectedRows", "RowsToResend")
	b.SystemModules(u.Keyless, schema.View, "rejections", "FirstDelivery")
	b.SystemProcedures(true, "rejections", "ListResentRows", "JudgeRows", "CheckRows", "RecordRejections", "DismissRows")

	b.SystemModules(u.Readers, schema.Function, "readers", "Unread")
	b.SystemProcedures(u.Readers, "readers", "MoveWatermark")
	b.SystemProcedures(u.Targets, "readers", "ResetReaders", "SkipUnchangedTarget", "DateTarget")
	b.SystemProcedures(u.Targets, "target", "FitCodes", "MarkLoaded")
	b.SystemProcedures(u.Loads, "target", "VerifyColumns", "RefuseUnproven", "WriteRows", "WriteTarget")

	b.SystemProcedures(true, "system", "BeginTyping", "EndTyping", "DateJob", "FindEmptiedColumn", "JudgeDelivery", "HistorizeRows",
		"FailJob", "LogFailure", "CloseDeadJobs", "StartJob", "OpenJob", "PlanJob", "TakeSteps")
	b.SystemModules(u.Sets, schema.View, "sets", "IncompleteSet")
	b.SystemProcedures(true, "operations", "TakeBack")
	b.SystemProcedures(u.Sets, "sets", "RunSet", "RunEarlierMembers")
	b.SystemProcedures(true, "system", "RunJob")
	b.SystemProcedures(u.Loads, "system", "FinishRun")
	b.SystemProcedures(true, "system", "RunAll")
	addEntryPoints(b)
}

// addEntryPoints adds the procedures that users call to run a table or one step. Each is a call of etl.RunJob.
func addEntryPoints(b *part.Builder) {
	u := b.Uses
	const tables = "source or target"
	type option struct{ Name, Declaration, Meaning string }
	asOf := option{"@AsOf", "datetime2(7) = NULL", "UTC; default: now"}
	accept := option{"@Accept", "bit = 0", "1: override the guards for this job"}
	retry := option{"@Retry", "bit = 0", "1: try the open rejected rows again"}
	reload := option{"@Reload", "bit = 0", "1: write all live rows of a target again, or copy a source's whole table"}
	for _, e := range []struct {
		Name, Step, Kinds, Purpose string
		Options                    []option
	}{
		{"ExtractTable", "extract", tables, "Fills the input of a table from its documents, its database table or its SELECT.", nil},
		{"TypeTable", "type", tables, "Converts the pending delivery of a table to typed rows in T1 or L1.", nil},
		{"CheckTable", "check", tables, "Checks the typed rows of a table and logs their violations.", nil},
		{"HashTable", "hash", tables, "Hashes the clean, checked rows of a table.", nil},
		{"HistorizeTable", "historize", tables, "Writes the hashed rows of a table to T2 or L2, which completes its delivery.",
			[]option{asOf, accept}},
		{"LoadTarget", "load", "target", "Writes the flagged rows of a target to the user's table.", []option{accept, reload}},
		{"RunTable", "run", "", "Runs every step of one table. Without a pending delivery it does nothing.",
			[]option{asOf, accept, retry, reload}},
	} {
		if e.Step == "load" && !u.Targets || e.Step == "extract" && !u.Targets && !u.Documents && !u.Copies {
			continue
		}
		e.Purpose = b.Prefix.Apply(e.Purpose)
		b.Module(schema.Procedure, b.ETL(tsql.Ident(e.Name)), "", "system/entry", e)
	}
}
