package script

import (
	"github.com/etlgen/etlgen/generator/parallel"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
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

	set *templates.Set
}

func newTable(set *templates.Set, t *schema.Table, batches bool) table {
	data := table{Table: t, Batches: batches, Columns: slice.Map(t.Columns, t.DefineColumn), set: set}
	for _, index := range t.Indexes {
		if definition := t.DefineIndex(index); index.Primary {
			data.PrimaryKey = &definition
		} else {
			data.Indexes = append(data.Indexes, definition)
		}
	}
	return data
}

// ColumnLines renders the columns. Most of them recur: in a source's other layers, and in the migration that creates the table.
func (t table) ColumnLines() (lines []tsql.SQL, err error) {
	lines = make([]tsql.SQL, len(t.Columns))
	for i := 0; i < len(lines) && err == nil; i++ {
		lines[i], err = templates.RenderOnce(t.set, "column_line", t.Columns[i])
	}
	return lines, err
}

// CreateTables gives for each table one batch that creates it and its indexes.
func CreateTables(set *templates.Set, tables []*schema.Table) ([]tsql.SQL, error) {
	creates := make([]tsql.SQL, len(tables))
	err := parallel.For(len(tables), func(i int) (err error) {
		creates[i], err = set.Render("deploy/table", newTable(set, tables[i], false))
		return err
	})
	return creates, err
}
