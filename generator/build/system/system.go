// Package system builds what is the same in every project: the schema etl with its catalog, logs and generic procedures.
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
}

// AddModules adds the generic procedures, each after those it calls.
func AddModules(b *part.Builder) {
	b.SystemProcedures("system", "Raise", "FindTable", "Lock", "LockTable", "Doing", "DescribeError", "FailJob",
		"AddDelivery", "BeginDelivery", "EndDelivery", "DiscardDelivery", "CloseDeadJobs", "StartJob", "OpenJob",
		"RefuseLate", "DateJob", "SkipUnchangedTarget", "PlanJob", "ReadJob", "BeginCopy", "TakeSteps", "JudgeScopes", "PrepareUndo",
		"SetObjection", "CountValues", "FindEmptiedColumn", "JudgeDelivery", "DismissRows")
	b.SystemProcedures("target", "FitCodes", "VerifyColumns", "RefuseUnproven", "WriteRows", "WriteTarget")
	b.SystemProcedures("system", "RunJob", "FinishRun", "RunAll")
	b.SystemProcedures("target", "MarkLoaded")
	b.SystemProcedures("system", "LogFailure")
	addEntryPoints(b)
}

// addEntryPoints adds the procedures that users call to run a table or one step. Each is a call of etl.RunJob.
func addEntryPoints(b *part.Builder) {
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
		e.Purpose = b.Prefix.Apply(e.Purpose)
		b.Module(schema.Procedure, b.ETL(tsql.Ident(e.Name)), "", "system/entry", e)
	}
}
