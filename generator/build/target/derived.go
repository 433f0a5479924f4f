package target

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// AddDerived lists the values of a target's history and key map that follow from its load. The builder must have both tables.
func AddDerived(b *part.Builder, t *part.Table) {
	if t.Target.Load == nil {
		return
	}
	l := newLoad(t)
	add := func(table tsql.Object, derived schema.Derived) {
		i := slices.IndexFunc(b.Tables, func(s schema.Table) bool { return s.Name == table })
		derived.Data = l
		b.Tables[i].Derived = append(b.Tables[i].Derived, derived)
	}
	updated := model.Where(t.Columns, func(c *model.Column) bool { return c.Load == model.Always })
	add(t.History(), schema.Derived{
		Name: "loaded columns", Columns: append(model.Idents(updated), Filled(l.To)...),
		Action: "flag all live rows, so that the next load writes the new column", Template: "migration/flag_rows",
	})
	if l.To.Identity != "" {
		add(t.Loaded(), schema.Derived{
			Name: "columns of the fingerprint", Digest: tsql.Digest(l.Fingerprint("t")),
			Action: "take the fingerprint of every loaded row again", Template: "migration/clear_fingerprints",
		})
	}
	if t.LoadsHistory() {
		add(t.Loaded(), schema.Derived{
			Name: "periods", Columns: []tsql.Ident{"_ValidFrom"},
			Action: "give each loaded row to the latest version of its key", Template: "migration/start_periods",
		})
	}
}
