package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// miss sends the values that a column's short form has missed to its function.
type miss struct {
	Column      tsql.Ident
	Function    tsql.Ident
	Text, Where tsql.SQL
}

// addMiss types the values of a column that its short form leaves NULL.
func (y *typing) addMiss(c *model.Column) {
	r, text := c.ValueReading(), c.ValueText().Of("s")
	missed := r.Missed(text, c.Ident().Of("s"))
	if missed == "" {
		return
	}
	y.Missed = append(y.Missed, missed)
	if r.Function() != nil {
		y.Misses = append(y.Misses, miss{c.Ident(), y.call(r), text, missed})
	} else {
		y.Cuts, y.LongTexts = append(y.Cuts, c.Ident().Of("")+" = "+r.WholeText(sqltype.ShortInput(text))), append(y.LongTexts, missed)
	}
}

// call notes that the procedure needs a reading's function, and names it.
func (y *typing) call(r sqltype.Reading) tsql.Ident {
	f := r.Function()
	if !slices.ContainsFunc(y.functions, func(known *sqltype.Function) bool { return known.Name == f.Name }) {
		y.functions = append(y.functions, f)
	}
	return f.Name
}
