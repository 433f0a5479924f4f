package layers

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// typedColumnsOf lists the columns of T1 or L1.
func typedColumnsOf(t *part.Table) []schema.Column {
	all := append(make([]schema.Column, 0, len(typedColumns)+2*len(t.Columns)), typedColumns...)
	all = append(all, markerColumns(t)...)
	for _, c := range t.Columns {
		for _, name := range c.Inputs() {
			all = append(all, part.DerivedColumn(c, model.DeliveredName(name), tsql.LongText))
		}
		if t.KeepsParentKey(c) {
			all = append(all, part.DerivedColumn(c, c.ParentKey(), tsql.HashType))
		}
		switch {
		case c.IsSelfReference():
		case c.Resolve != nil:
			all = append(all, part.DerivedColumn(c, c.Matches(), tsql.MustType("int")), part.DerivedColumn(c, c.Found(), tsql.LongText))
		case c.Prepare != "":
			all = append(all, part.DerivedColumn(c, c.Prepared(), tsql.LongText))
		}
		all = append(all, part.DerivedColumn(c, c.Ident(), c.Type))
	}
	return all
}

var typedColumns = []schema.Column{
	schema.NotNull("_RowId", "bigint"),
	schema.Nullable("_RetryOf", "bigint"),
	schema.Nullable("_Corrects", "bigint"),
	schema.Nullable("_RowNumber", "int"),
	schema.Nullable("_File", "nvarchar(260)"),
	schema.Nullable("_Faults", "nvarchar(max)"),
	schema.NotNull("_JobInstanceId", "bigint"),
	schema.Nullable("_ErrorCount", "int"),
	schema.Nullable("_IsDeleted", "bit"),
	schema.Nullable("_KeyHash", "binary(32)"),
	schema.Nullable("_RawHash", "binary(32)"),
}

// hashesTable stands beside T1 or L1, so that hashing writes narrow rows and leaves the wide ones alone.
func hashesTable() schema.Table {
	return schema.Table{
		Role: schema.Work, Purpose: "The hashes of the clean rows of one run.",
		Columns: []schema.Column{
			schema.NotNull("_RowId", "bigint"),
			schema.Nullable("_KeyHash", "binary(32)"),
			schema.NotNull("_RowHash", "binary(32)"),
		},
	}
}
