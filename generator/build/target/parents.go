package target

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// recheck is the data of the procedure that finds work for a target whose inputs have not changed.
type recheck struct {
	*part.Table
	Parents []parent // the targets in whose tables every run looks up all rows
}

type parent struct {
	*model.Table
	Ownership
}

func addRecheck(b *part.Builder, t *part.Table) {
	data := recheck{Table: t}
	for _, c := range t.Columns {
		r := c.Resolve
		if r == nil || r.Self || !r.TakesIdentity() || t.Target.UsesSince {
			continue
		}
		if !slices.ContainsFunc(data.Parents, func(p parent) bool { return p.Table == r.Target }) {
			data.Parents = append(data.Parents, parent{r.Target, NewOwnership(r.Target)})
		}
	}
	if t.Target.IsRepeatable && len(data.Parents)+len(t.Followed()) > 0 {
		b.Step(t, "Recheck", "target/recheck", data)
	}
}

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
