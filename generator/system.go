package generator

import (
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

func etl(name tsql.Ident) tsql.Object { return tsql.Object{Schema: "etl", Name: name} }

// columns reads short declarations: a name, a type, and any of "!" (NOT NULL), "identity" and "=default".
func columns(declarations ...string) []schema.Column {
	all := make([]schema.Column, len(declarations))
	for i, declaration := range declarations {
		words := strings.Fields(declaration)
		c := schema.Column{Name: tsql.Ident(words[0]), Type: tsql.MustType(words[1]), NotNull: len(words) > 2}
		for _, word := range words[2:] {
			c.Identity = c.Identity || word == "identity"
			if former, was := strings.CutPrefix(word, "was:"); was {
				c.Was = tsql.Ident(former)
			}
			if value, isDefault := strings.CutPrefix(word, "="); isDefault {
				c.Default = tsql.SQL(value)
			}
		}
		all[i] = c
	}
	return all
}

func primaryKey(columns ...tsql.Ident) schema.Index {
	return schema.Index{Primary: true, Unique: true, Clustered: true, Columns: columns}
}

func index(suffix string, columns ...tsql.Ident) schema.Index {
	return schema.Index{Suffix: suffix, Columns: columns}
}

func (b *builder) systemTable(name tsql.Ident, purpose tsql.Comment, columns []schema.Column, indexes ...schema.Index) {
	b.Tables = append(b.Tables, schema.Table{Name: etl(name), Role: schema.System, Purpose: purpose, Columns: columns, Indexes: indexes})
}

// addSystem adds what is the same in every project.
func (b *builder) addSystem() {
	b.addCatalogTables()
	b.addLogTables()
	// Each after those it calls.
	for _, p := range [][2]string{
		{"Raise", "raise"}, {"FindTable", "find_table"}, {"Lock", "lock"}, {"LockTable", "lock_table"}, {"Doing", "doing"},
		{"DescribeError", "describe_error"}, {"FailJob", "fail_job"},
		{"AddDelivery", "add_delivery"}, {"BeginDelivery", "begin_delivery"},
		{"EndDelivery", "end_delivery"}, {"DiscardDelivery", "discard_delivery"}, {"CloseDeadJobs", "close_dead_jobs"},
		{"StartJob", "start_job"}, {"PlanJob", "plan_job"}, {"ReadJob", "read_job"}, {"TakeSteps", "take_steps"},
		{"SetObjection", "set_objection"}, {"CountValues", "count_values"}, {"FindEmptiedColumn", "find_emptied_column"},
		{"JudgeDelivery", "judge_delivery"}, {"DismissRows", "dismiss_rows"}, {"RefuseUnproven", "refuse_unproven"}, {"WriteRows", "write_rows"}, {"WriteTarget", "write_target"}, {"RunJob", "run_job"},
		{"FinishRun", "finish_run"}, {"RunAll", "run_all"}, {"MarkLoaded", "mark_loaded"}, {"LogFailure", "log_failure"},
	} {
		b.module(schema.Procedure, etl(tsql.Ident(p[0])), "", "etl_"+p[1], nil)
	}
	const tables = "source or target"
	type option struct{ Name, Declaration, Meaning string }
	asOf := option{"@AsOf", "datetime2(7) = NULL", "UTC; default: now"}
	accept := option{"@Accept", "bit = 0", "1: let this job past the guards"}
	retry := option{"@Retry", "bit = 0", "1: send the open rejected rows through again"}
	reload := option{"@Reload", "bit = 0", "1: write all live rows of a target again"}
	for _, e := range []struct {
		Name, Step, Kinds, Purpose string
		Options                    []option
	}{
		{"ExtractTable", "extract", tables, "Fills the input of a table: shreds its documents, copies its database table or runs its SELECT.", nil},
		{"TypeTable", "type", tables, "Types the pending delivery of a table into T1 or L1.", nil},
		{"CheckTable", "check", tables, "Checks the typed rows of a table and logs their violations.", nil},
		{"HashTable", "hash", tables, "Hashes the clean, checked rows of a table.", nil},
		{"HistorizeTable", "historize", tables, "Writes the hashed rows of a table to T2 or L2, which ends its delivery.", []option{asOf, accept}},
		{"LoadTarget", "load", "target", "Writes the flagged rows of a target to the user's table.", []option{accept, reload}},
		{"RunTable", "run", "", "Takes every step of one table. Without a pending delivery it does nothing.", []option{asOf, accept, retry, reload}},
	} {
		b.module(schema.Procedure, etl(tsql.Ident(e.Name)), "", "etl_entry", e)
	}
}

func (b *builder) addLogTables() {
	b.systemTable("JobInstance", "One row per run of one table.", columns(
		"JobInstanceId bigint identity", "RunId uniqueidentifier", "TableName nvarchar(150) !", "Step varchar(10) !",
		"SourceName nvarchar(150)", "Status varchar(10) !", "StartedAt datetime2(7) !", "EndedAt datetime2(7)",
		"DeliveryId bigint", "IsFull bit", "AsOf datetime2(7)", "IsAccepted bit ! was:AllowDeletes", "IsRetry bit =0", "IsReload bit =0",
		"RowsRead int =0", "RowsFiltered int =0", "RowsSkipped int =0", "RowsRejected int =0", "RowsWaiting int =0", "Warnings int =0",
		"RowsInserted int =0", "RowsUpdated int =0", "RowsDeleted int =0", "DeletesHeld int =0",
		"RowsLoaded int =0", "RowsRefused int =0", "DeletesDeferred int =0", "Message nvarchar(max)",
	), primaryKey("JobInstanceId"), index("Table", "TableName", "JobInstanceId"), index("Run", "RunId", "TableName"),
		schema.Index{Suffix: "Running", Columns: []tsql.Ident{"TableName", "Status"}, Where: "[Status] = 'running'"})
	b.systemTable("Error", "One row per violation.", columns(
		"ErrorId bigint identity", "JobInstanceId bigint !", "TableName nvarchar(150) !", "RowId bigint", "RowNumber int",
		"FileName nvarchar(260)", "KeyHash binary(32)", "BusinessKey nvarchar(max)", "ColumnName nvarchar(max)", "Value nvarchar(max)",
		"RuleName nvarchar(128) !", "Severity varchar(7) !", "Message nvarchar(max) !",
	), primaryKey("JobInstanceId", "ErrorId"))
	b.systemTable("Delivery", "One row per delivery. Its State is open, pending, refused, processed, discarded or superseded.", columns(
		"DeliveryId bigint identity", "TableName nvarchar(150) !", "FileName nvarchar(max)", "FileHash binary(32)", "IsFull bit !",
		"IsShredded bit !", "RowsDelivered int", "FirstRowId bigint", "State varchar(10) !", "StartedAt datetime2(7) !",
		"EndedAt datetime2(7)", "JobInstanceId bigint", "Footer nvarchar(max)", "Objection nvarchar(max)",
	), primaryKey("TableName", "DeliveryId"))
	b.systemTable("TableState", "What one job of a table hands on to the next.", columns(
		"TableName nvarchar(150) !", "LastJobInstanceId bigint !", "LastAsOf datetime2(7)", "RowsWaiting int !",
		"StagedStep int !", "StagedJobInstanceId bigint", "StagedDefinition varchar(32)", "Destination nvarchar(1100)",
		"ExtractedBy bigint", "Since bigint", "SinceDefinition varchar(32)", "ChangedBy bigint", "RemappedBy bigint",
		"LoadedColumns nvarchar(max)", "FingerprintOf varchar(32)",
	), primaryKey("TableName"))
}
