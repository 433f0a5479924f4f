package operations

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/vault"
	"github.com/etlgen/etlgen/generator/model"
)

// undo is the data of operations/undo, the procedure that takes a delivery out of one source.
type undo struct {
	*model.Table
	Vault vault.Erasure
}

// AddUndo adds each source's Undo procedure and enters it in the catalog.
func AddUndo(b *part.Builder) {
	b.Each(b.Project.Tables, func(b *part.Builder, t *model.Table) {
		if t.Kind == model.SourceKind {
			b.Step(part.NewTable(t), "Undo", "operations/undo", undo{t, vault.NewErasure(b.Project, t)})
		}
	})
}
