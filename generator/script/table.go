package script

import (
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// table is the data of the template deploy/table.
type table struct {
	*schema.Table
	Columns    []schema.ColumnDefinition
	PrimaryKey *schema.IndexDefinition
	Indexes    []schema.IndexDefinition // the others
	Batches    bool                     // a database project wants each CREATE in a batch of its own
}

func newTable(t *schema.Table, batches bool) table {
	data := table{Table: t, Batches: batches, Columns: make([]schema.ColumnDefinition, len(t.Columns))}
	for i, c := range t.Columns {
		data.Columns[i] = t.DefineColumn(c)
	}
	for _, index := range t.Indexes {
		if definition := t.DefineIndex(index); index.Primary {
			data.PrimaryKey = &definition
		} else {
			data.Indexes = append(data.Indexes, definition)
		}
	}
	return data
}

// CreateTable is one batch that creates a table and its indexes.
func CreateTable(set *templates.Set, t *schema.Table) (tsql.SQL, error) {
	return set.Render("deploy/table", newTable(t, false))
}
