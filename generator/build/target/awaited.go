package target

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// AddAwaited adds the view from which etl.FinishRun learns whose deletes a table waits for.
func AddAwaited(b *part.Builder) {
	var pairs []tsql.SQL
	for _, reader := range b.Project.Order {
		for _, target := range reader.Awaits {
			pairs = append(pairs, tsql.Row(tsql.Literal(reader.ID()), tsql.Literal(target.ID())))
		}
	}
	if b.Uses.Loads {
		b.Module(schema.View, b.ETL("CatalogAwaited"), "", "target/awaited", pairs)
	}
}
