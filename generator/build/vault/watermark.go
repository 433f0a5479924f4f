package vault

import (
	"crypto/sha256"
	"fmt"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// feed is a table that a vault table reads, job by job, under one watermark.
type feed struct {
	part.Read
	Table tsql.Object
}

func newFeed(e *model.Entity, table tsql.Object, expressions ...tsql.SQL) feed {
	digest := sha256.Sum256([]byte(tsql.Join(expressions, "\n")))
	return feed{part.Read{Name: e.ID(), Mapping: fmt.Sprintf("%x", digest[:8])}, table}
}
