package run

import (
	"context"
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/system"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// RequireFormat fails if the catalog or the logs lack a column that this version of etlgen gives them.
func RequireFormat(ctx context.Context, q db.Querier) error {
	wanted := part.New(&model.Project{Prefix: db.Prefix(ctx)}, nil)
	system.AddTables(wanted)
	var columns []string
	for _, t := range wanted.Tables {
		for _, c := range t.Columns {
			columns = append(columns, string(tsql.Row(tsql.Literal(t.Name.Plain()), tsql.Literal(string(c.Name)))))
		}
	}
	// A loader cannot see most of the tables. Every login that sees the list of migrations sees them all.
	missing, err := db.SelectColumn[string](ctx, q, `
		SELECT CONCAT(w.[Table], N'.', w.[Column]) FROM (VALUES `+strings.Join(columns, ", ")+db.Prefixed(ctx, `) AS w ([Table], [Column])
		WHERE COL_LENGTH(w.[Table], w.[Column]) IS NULL AND COALESCE(OBJECT_ID(w.[Table]), OBJECT_ID(N'etl.Migration')) IS NOT NULL`))
	if err != nil || len(missing) == 0 {
		return err
	}
	return fmt.Errorf("another version of etlgen has deployed this database, which lacks %s; "+
		"if that version was older, run `etlgen migrate upgrade` and `etlgen deploy`; if it was newer, use it", missing[0])
}
