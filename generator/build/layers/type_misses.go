package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// missStatement is one UPDATE that types the values which the short forms of some columns have left NULL.
type missStatement struct {
	Assignments, Applies []tsql.SQL
	Missed               []tsql.SQL // one of these is true for a row that needs the statement

	joins int
}

// addMisses writes as few statements as their joins allow, since each scans the typed rows. The last one hashes the key.
func (y *typing) addMisses() {
	var s missStatement
	typed := map[*model.Column]tsql.SQL{}
	for _, c := range y.Columns {
		r, text, value := c.ValueReading(), c.ValueText().Of("s"), c.Ident().Of("s")
		missed := r.Missed(text, value)
		if missed == "" || c.IsSelfReference() {
			continue
		}
		var query tsql.SQL
		if f := r.Function(); f != nil {
			query, s.joins = tsql.F("[Value] FROM %s(%s)", y.prefix.Object("etl", y.call(r)), text), s.joins+len(f.Steps)
		} else { // Text that is too long is cut. The check rejects its row.
			query = r.WholeText(sqltype.ShortInput(text)) + " AS [Value]"
		}
		alias := tsql.Fit("new " + c.Name)
		typed[c] = tsql.F("ISNULL(%s, %s.[Value])", value, alias)
		s.Assignments, s.Missed = append(s.Assignments, c.Ident().Of("")+" = "+typed[c]), append(s.Missed, missed)
		s.Applies = append(s.Applies, tsql.F("OUTER APPLY (SELECT TOP (1) %s\n    WHERE %s) AS %s", query, missed, alias))
		if s.joins += 2; s.joins > mostJoins {
			y.Misses, s = append(y.Misses, s), missStatement{}
			clear(typed)
		}
	}
	if y.HasKey() {
		s.Assignments, s.Missed = append(s.Assignments, "[_KeyHash] = "+typedKeyHash(y.Key, typed)), append(s.Missed, "s.[_KeyHash] IS NULL")
	}
	if s.Missed != nil {
		y.Misses = append(y.Misses, s)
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
