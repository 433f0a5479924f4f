package vault

import (
	"crypto/sha256"
	"fmt"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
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
