package operations

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/vault"
	"github.com/etlgen/etlgen/generator/model"
)

// undo is the data of operations/undo, the procedure that takes jobs out of one history.
type undo struct {
	*part.Table
	Vault vault.Erasure
}

// AddUndo adds each table's Undo procedure and enters it in the catalog.
func AddUndo(b *part.Builder) {
	b.Each(b.Project.Tables, func(b *part.Builder, t *model.Table) {
		table := part.NewTable(t)
		b.Step(table, "Undo", "operations/undo", undo{table, vault.NewErasure(b.Project, t)})
	})
}
