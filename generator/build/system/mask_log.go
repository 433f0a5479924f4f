package system

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// maskedLog says which of a table's logged values may stay.
type maskedLog struct {
	ID        string
	Harmless  []tsql.SQL // the names of those columns
	MasksKeys bool
}

// addLogMasks adds the scripts that mask what was logged before a column became sensitive.
func addLogMasks(b *part.Builder) {
	for _, e := range b.Project.Order {
		t := b.Entries[e].Table
		if e.Kind == model.AssertionKind {
			t = &model.Table{Entity: *e}
		}
		if t == nil || !t.SeesSensitive {
			continue
		}
		harmless := model.Where(t.Columns, func(c *model.Column) bool { return !c.Masked })
		masksKeys := slices.ContainsFunc(t.Key, func(c *model.Column) bool { return c.Masked })
		data := maskedLog{t.ID(), tsql.Each(model.Names(harmless), tsql.Literal), masksKeys}
		b.Scripts = append(b.Scripts, schema.Script{Purpose: tsql.Comment("the log of " + t.ID()), SQL: b.Render("deploy/mask_log", data)})
	}
}
