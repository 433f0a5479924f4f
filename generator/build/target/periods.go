package target

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// filled lists the columns of the user's table that the load fills itself, for the version s and its period p.
func filled(to *model.Destination) (cells []model.Cell) {
	add := func(column tsql.Ident, value tsql.SQL) {
		if column != "" {
			cells = append(cells, model.Cell{Column: column, Value: value})
		}
	}
	p := to.History
	if p == nil {
		add(to.FlagColumn, "0")
		return cells
	}
	till := tsql.SQL("p.[Till]")
	if p.OpenTill != tsql.Null {
		till = "COALESCE(" + till + ", " + p.OpenTill + ")"
	}
	add(to.FlagColumn, "s.[_IsDeleted]")
	add(p.From, "p.[From]")
	add(p.Till, till)
	add(p.Current, "CASE WHEN p.[Till] IS NULL THEN 1 ELSE 0 END")
	return cells
}

// Filled names the columns that the load fills itself.
func Filled(to *model.Destination) []tsql.Ident {
	return slice.Map(filled(to), func(c model.Cell) tsql.Ident { return c.Column })
}

// KeyHash is the hash of the key in the row s.
func (l *load) KeyHash() tsql.SQL { return sqltype.KeyHash(model.Fields(l.Key, "s")) }

// Unknown is the row that stands for a missing one. It is not deleted, and holds for all time.
func (l *load) Unknown() []model.Cell {
	own := []model.Cell{{Column: l.To.FlagColumn, Value: "0"}}
	if p := l.To.History; p != nil {
		own = append(own, model.Cell{Column: p.From, Value: "'19000101'"}, model.Cell{Column: p.Till, Value: p.OpenTill},
			model.Cell{Column: p.Current, Value: "1"})
	}
	return slices.Concat(l.To.Unknown, slices.DeleteFunc(own, func(c model.Cell) bool { return c.Column == "" }))
}
