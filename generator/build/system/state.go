package system

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// addStateTables adds what one job leaves for the next.
func addStateTables(b *part.Builder) {
	name := schema.NotNull("TableName", "nvarchar(150)")
	b.SystemTable("TableState", "One row per table: the step that it has reached, and the jobs that others measure it by.", []schema.Column{
		name,
		schema.NotNull("LastJobInstanceId", "bigint"),
		schema.Nullable("NextStep", "varchar(10)"),
		schema.Nullable("StagedBy", "bigint"),
		schema.Nullable("ExtractedBy", "bigint"),
		schema.Nullable("CheckedBy", "bigint"),
		schema.Nullable("ChangedBy", "bigint"),
		schema.Nullable("PurgedTill", "bigint"),
		schema.Nullable("Defect", "nvarchar(max)"),
		schema.Nullable("Destination", "nvarchar(1100)"),
		schema.Nullable("InboxNote", "nvarchar(max)"),
	}, schema.PrimaryKey("TableName"))
	b.SystemTable("DeliveredScope", "One row per job and scope that it wrote to. A table without a scope is one scope.", []schema.Column{
		name,
		schema.NotNull("ScopeHash", "binary(32)"),
		schema.NotNull("JobInstanceId", "bigint"),
		schema.Nullable("DatedAt", "datetime2(7)"),
		schema.NotNull("AsOf", "datetime2(7)"),
		schema.NotNull("DeliveredAt", "datetime2(7)"),
		schema.NotNull("IsFull", "bit").WithDefault("1"),
		schema.NotNull("DeletesHeld", "int").WithDefault("0"),
	}, schema.PrimaryKey("ScopeHash", "TableName", "JobInstanceId"), schema.IndexOn("Job", "JobInstanceId"),
		schema.Index{Suffix: "Held", Columns: []tsql.Ident{"TableName", "DeletesHeld"}, Where: "[DeletesHeld] > 0"})
	b.SystemTable("Rejection", "The state of each rejected row. Its text is in the table's _RejectedText.", []schema.Column{
		name,
		schema.NotNull("RejectedId", "bigint"),
		schema.NotNull("JobInstanceId", "bigint"),
		schema.NotNull("RowId", "bigint"),
		schema.OneOf("State", "open", "replaced", "repeated", "corrected", "dismissed", "stale", "undone", "correction"),
		schema.NotNull("IsWaiting", "bit"),
		schema.Nullable("KeyHash", "binary(32)"),
		schema.Nullable("ScopeHash", "binary(32)"),
		schema.Nullable("TextHash", "binary(32)"),
		schema.Nullable("Reasons", "bigint"),
		schema.NotNull("OpenedBy", "bigint"),
		schema.NotNull("DeliveredBy", "bigint"),
		schema.Nullable("Replaces", "bigint"),
		schema.Nullable("ClosedBy", "bigint"),
		schema.Nullable("DismissedAt", "datetime2(7)"),
		schema.Nullable("DismissLogin", "nvarchar(128)"),
	}, schema.PrimaryKey("TableName", "RejectedId"), schema.IndexOn("State", "TableName", "State"),
		schema.IndexOn("Key", "KeyHash"), schema.IndexOn("Row", "JobInstanceId", "RowId"))
	b.SystemTable("Erasure", "The hash of each erased key, which keeps it out of deliveries that are dated earlier.", []schema.Column{
		name, schema.NotNull("KeyHash", "binary(32)"), schema.NotNull("ErasedAt", "datetime2(7)"), schema.NotNull("Login", "nvarchar(128)"),
	}, schema.PrimaryKey("TableName", "KeyHash"))
	if b.Uses.Keyless {
		b.SystemTable("MatchedRow", "The stored rows without a key that a delivery with rejected rows has matched.", []schema.Column{
			name, schema.NotNull("DeliveredBy", "bigint"), schema.NotNull("KeyHash", "binary(32)"), schema.NotNull("JobInstanceId", "bigint"),
		}, schema.PrimaryKey("TableName", "DeliveredBy", "KeyHash", "JobInstanceId"))
	}
	if b.Uses.Readers {
		b.SystemTable("Watermark", "How far each target and each part of the vault has read each of its inputs.", []schema.Column{
			name,
			schema.NotNull("SourceName", "nvarchar(150)"),
			schema.NotNull("SourceJobInstanceId", "bigint"),
			schema.NotNull("Mapping", "varchar(16)"),
			schema.NotNull("JobInstanceId", "bigint"),
		}, schema.PrimaryKey("TableName", "SourceName"))
		b.SystemTable("WatermarkMove", "Each step of a watermark, by which an undo finds the loads that it affects.", []schema.Column{
			name,
			schema.NotNull("SourceName", "nvarchar(150)"),
			schema.NotNull("JobInstanceId", "bigint"),
			schema.NotNull("After", "bigint"),
			schema.NotNull("Reached", "bigint"),
		}, schema.PrimaryKey("TableName", "SourceName", "JobInstanceId"))
	}
}
