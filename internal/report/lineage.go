package report

import (
	"cmp"

	"github.com/etlgen/etlgen/generator/model"
)

// box shows a table in a picture of the lineage.
type box struct {
	*model.Entity
	Outside string // the files or the table that a source reads, or the table that a target loads
}

// connect gives each entry the tables that it reads and those that read it.
func connect(entries []entry) {
	byEntity := map[*model.Entity]*entry{}
	for i := range entries {
		byEntity[entries[i].Entity] = &entries[i]
	}
	for i := range entries {
		reader := &entries[i]
		for _, parent := range reader.DependsOn {
			input := byEntity[parent]
			reader.Inputs, input.Readers = append(reader.Inputs, input.box), append(input.Readers, reader.box)
		}
	}
}

func outside(t *model.Table) string {
	switch {
	case t.Target.Load != nil:
		return "into " + t.Target.Load.Table.Plain()
	case t.Kind != model.SourceKind:
		return ""
	case t.Format == model.DBTable:
		return "from " + t.Source.Table.Plain()
	}
	return "from " + cmp.Or(cmp.Or(t.Source.Document, t).Arrival.Files.Text, string(t.Format)+" files")
}
