package vault

import (
	"crypto/sha256"
	"fmt"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// input is a table that a vault table reads, job by job, under one watermark.
type input struct {
	part.Read
	Table tsql.Object
}

func newInput(e *model.Entity, table tsql.Object, expressions ...tsql.SQL) input {
	digest := sha256.Sum256([]byte(tsql.Join(expressions, "\n")))
	return input{part.Read{Name: e.ID(), Mapping: fmt.Sprintf("%x", digest[:8])}, table}
}

func addWatermarkMoves(b *part.Builder) {
	b.SystemTable("WatermarkMove", "Each step of a watermark, by which an undo finds the loads that it affects.", []schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("SourceName", "nvarchar(150)"),
		schema.NotNull("JobInstanceId", "bigint"),
		schema.NotNull("After", "bigint"),
		schema.NotNull("Reached", "bigint"),
	}, schema.PrimaryKey("TableName", "SourceName", "JobInstanceId"))
}
