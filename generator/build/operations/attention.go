package operations

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// expectedScopes is a source each of whose scopes can be overdue.
type expectedScopes struct {
	*model.Table
	Seconds int
	Label   tsql.SQL // the scope of the version s
}

func addAttention(b *part.Builder) {
	var data struct {
		part.Uses
		IsAnyExpected  bool
		ExpectedScopes []expectedScopes
	}
	data.Uses = b.Uses
	for _, t := range b.Project.Tables {
		data.IsAnyExpected = data.IsAnyExpected || t.Arrival.ExpectEvery > 0
		if every := t.Arrival.ExpectEvery; every > 0 && t.Scope != nil {
			data.ExpectedScopes = append(data.ExpectedScopes, expectedScopes{t, int(every.Seconds()), part.Label(t.Scope, "s")})
		}
	}
	b.Module(schema.View, b.ETL("Attention"), "", "operations/attention", data)
}
