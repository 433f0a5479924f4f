// Package takeover imports a history that another tool has kept, such as a dbt snapshot or an SSIS dimension.
package takeover

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/templates"
)

// History is a table with a row for each version, and the names of the columns for a version's start and end.
type History struct {
	Table      tsql.Path
	From, Till string
}

// Counts says what an import has done with the rows that it read.
type Counts struct{ Read, Rejected, Keys, Changes, Deletes int }

// batch is the data of operations/import. The rows of From have the alias q.
type batch struct {
	*part.Table
	From       tsql.Path
	Start, End tsql.SQL
	Step       string // by which an end may fall short of the next start
	Values     []tsql.SQL
}

// KeyLabel is the key of the typed row s as a message may show it.
func (b batch) KeyLabel() tsql.SQL { return part.Label(b.Key, "s") }

// Import makes a table the history of a source, in one transaction.
func Import(ctx context.Context, pool *sql.DB, set *templates.Set, source *model.Table, h History) (n Counts, err error) {
	if !source.HasKey() || source.IsSCD1 {
		return n, errors.New(`it keeps no versions of a key; that needs a key, and history = "scd2"`)
	}
	columns, _, err := db.SelectText(ctx, pool, "SELECT TOP (0) * FROM "+h.Table.String())
	if err != nil {
		return n, err
	}
	data, err := newBatch(source, h, columns)
	if err != nil {
		return n, err
	}
	text, err := set.Render("operations/import", data)
	if err != nil {
		return n, err
	}
	err = db.InTransaction(ctx, pool, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, string(text)).Scan(&n.Read, &n.Rejected, &n.Keys, &n.Changes, &n.Deletes)
	})
	return n, err
}

func newBatch(source *model.Table, h History, columns []*sql.ColumnType) (batch, error) {
	var problems []error
	types := map[string]string{}
	for _, c := range columns {
		types[strings.ToLower(c.Name())] = strings.ToLower(c.DatabaseTypeName())
	}
	typeOf := func(name string) string {
		if types[strings.ToLower(name)] == "" {
			problems = append(problems, fmt.Errorf("%s has no column %s; import a view that has it", h.Table.Plain(), name))
		}
		return types[strings.ToLower(name)]
	}
	timeIn := func(name string) tsql.SQL {
		of := typeOf(name)
		if of != "" && !strings.Contains(of, "date") {
			problems = append(problems, fmt.Errorf("%s is %s, not a date or a date and time", name, of))
		}
		return part.InUTC(&model.Column{Type: tsql.Type{Name: of}}, tsql.Ident(name).Of("q"))
	}
	b := batch{Table: part.NewTable(source), From: h.Table, Start: timeIn(h.From), End: timeIn(h.Till), Step: "second"}
	if types[strings.ToLower(h.Till)] == "date" {
		b.Step = "day"
	}
	for _, c := range source.Columns {
		value := c.Ident().Of("q")
		switch of := typeOf(c.Name); {
		case strings.HasSuffix(of, "char") || strings.HasSuffix(of, "text") || of == "xml":
			if c.SourceType.Family() != tsql.Variant {
				value = tsql.AsUnicode(value)
			}
		case of != "" && (source.Format != model.DBTable || c.SourceType.IsText()):
			spelled, ok := c.Reading.Spell(value)
			if value = spelled; !ok || c.Prepare != "" && c.Default == "" {
				problems = append(problems, fmt.Errorf("%s is %s, and the settings of that column would change its values; "+
					"import a view that has it as text, the way a delivery writes it", c.Name, of))
			}
		}
		b.Values = append(b.Values, value+" AS "+c.Ident().Of(""))
	}
	return b, errors.Join(problems...)
}
