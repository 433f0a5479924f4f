package layers

import (
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// preparation is a column's prepare, over the row e.
type preparation struct {
	Alias  tsql.Ident
	Value  tsql.SQL
	Inputs []tsql.SQL
}

// prepare returns the text of the row e that a column converts, and the join that it needs for that, if any.
func prepare(t *model.Table, c *model.Column) (tsql.SQL, []preparation) {
	if c.Prepare == "" {
		return c.Ident().Of("e"), nil
	}
	inputs := tsql.Each(c.PrepareReads(t.Columns), func(in *model.Column) tsql.SQL {
		return in.Ident().Of("e") + " AS " + in.Delivered().Of("")
	})
	p := preparation{tsql.Fit("prepared " + c.Name), sqltype.ISOText("(" + c.Prepare + ")"), inputs}
	return p.Alias.Of("") + ".[Text]", []preparation{p}
}
