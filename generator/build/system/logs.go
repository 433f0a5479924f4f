package system

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

func addLogTables(b *part.Builder) {
	b.SystemTable("JobInstance", "One row per run of one table.", []schema.Column{
		schema.Identity("JobInstanceId", "bigint"),
		schema.Nullable("RunId", "uniqueidentifier"),
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("Step", "varchar(10)"),
		schema.Nullable("SourceName", "nvarchar(150)"),
		schema.NotNull("Status", "varchar(10)"),
		schema.NotNull("StartedAt", "datetime2(7)"),
		schema.Nullable("EndedAt", "datetime2(7)"),
		schema.Nullable("DeliveryId", "bigint"),
		schema.Nullable("IsFull", "bit"),
		schema.Nullable("AsOf", "datetime2(7)"),
		schema.NotNull("IsAccepted", "bit").RenamedFrom("AllowDeletes"),
		schema.NotNull("IsRetry", "bit").WithDefault("0"),
		schema.NotNull("IsReload", "bit").WithDefault("0"),
		schema.NotNull("RowsRead", "int").WithDefault("0"),
		schema.NotNull("RowsFiltered", "int").WithDefault("0"),
		schema.NotNull("RowsSkipped", "int").WithDefault("0"),
		schema.NotNull("RowsRejected", "int").WithDefault("0"),
		schema.NotNull("RowsWaiting", "int").WithDefault("0"),
		schema.NotNull("Warnings", "int").WithDefault("0"),
		schema.NotNull("RowsInserted", "int").WithDefault("0"),
		schema.NotNull("RowsUpdated", "int").WithDefault("0"),
		schema.NotNull("RowsDeleted", "int").WithDefault("0"),
		schema.NotNull("DeletesHeld", "int").WithDefault("0"),
		schema.NotNull("RowsLoaded", "int").WithDefault("0"),
		schema.NotNull("RowsRefused", "int").WithDefault("0"),
		schema.NotNull("DeletesDeferred", "int").WithDefault("0"),
		schema.Nullable("Message", "nvarchar(max)"),
	}, schema.PrimaryKey("JobInstanceId"), schema.IndexOn("Table", "TableName", "JobInstanceId"), schema.IndexOn("Run", "RunId", "TableName"),
		schema.Index{Suffix: "Running", Columns: []tsql.Ident{"TableName", "Status"}, Where: "[Status] = 'running'"})
	b.SystemTable("Error", "One row per violation.", []schema.Column{
		schema.Identity("ErrorId", "bigint"),
		schema.NotNull("JobInstanceId", "bigint"),
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.Nullable("RowId", "bigint"),
		schema.Nullable("RowNumber", "int"),
		schema.Nullable("FileName", "nvarchar(260)"),
		schema.Nullable("KeyHash", "binary(32)"),
		schema.Nullable("BusinessKey", "nvarchar(max)"),
		schema.Nullable("ColumnName", "nvarchar(max)"),
		schema.Nullable("Value", "nvarchar(max)"),
		schema.NotNull("RuleName", "nvarchar(128)"),
		schema.NotNull("Severity", "varchar(7)"),
		schema.NotNull("Message", "nvarchar(max)"),
	}, schema.PrimaryKey("JobInstanceId", "ErrorId"))
	b.SystemTable("Delivery", "One row per delivery. Its State is open, pending, refused, processed, discarded or superseded.", []schema.Column{
		schema.Identity("DeliveryId", "bigint"),
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.Nullable("FileName", "nvarchar(max)"),
		schema.Nullable("FileHash", "binary(32)"),
		schema.NotNull("IsFull", "bit"),
		schema.NotNull("IsShredded", "bit"),
		schema.Nullable("RowsDelivered", "int"),
		schema.Nullable("FirstRowId", "bigint"),
		schema.NotNull("State", "varchar(10)"),
		schema.NotNull("StartedAt", "datetime2(7)"),
		schema.Nullable("EndedAt", "datetime2(7)"),
		schema.Nullable("JobInstanceId", "bigint"),
		schema.Nullable("Footer", "nvarchar(max)"),
		schema.Nullable("Objection", "nvarchar(max)"),
	}, schema.PrimaryKey("TableName", "DeliveryId"))
	b.SystemTable("TableState", "What one job of a table hands on to the next.", []schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("LastJobInstanceId", "bigint"),
		schema.Nullable("LastAsOf", "datetime2(7)"),
		schema.NotNull("RowsWaiting", "int"),
		schema.NotNull("StagedStep", "int"),
		schema.Nullable("StagedJobInstanceId", "bigint"),
		schema.Nullable("StagedDefinition", "varchar(32)"),
		schema.Nullable("Destination", "nvarchar(1100)"),
		schema.Nullable("ExtractedBy", "bigint"),
		schema.Nullable("Since", "bigint"),
		schema.Nullable("SinceDefinition", "varchar(32)"),
		schema.Nullable("ChangedBy", "bigint"),
		schema.Nullable("RemappedBy", "bigint"),
		schema.Nullable("LoadedColumns", "nvarchar(max)"),
		schema.Nullable("FingerprintOf", "varchar(32)"),
	}, schema.PrimaryKey("TableName"))
}
