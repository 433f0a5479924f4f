package run

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/system"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// RequireProcess fails in a database to which no project has been deployed.
func RequireProcess(ctx context.Context, pool *sql.DB) error {
	var tables int
	err := pool.QueryRowContext(ctx,
		db.Prefixed(ctx, `IF OBJECT_ID(N'etl.Catalog') IS NULL SELECT -1 ELSE SELECT COUNT(*) FROM etl.Catalog`)).Scan(&tables)
	switch {
	case err != nil || tables > 0:
		return err
	case tables == 0:
		return errors.New(db.Prefixed(ctx, "etl.Catalog is empty, so there are no tables to run; run `etlgen deploy`"))
	}
	if others, _ := deployedPrefixes(ctx, pool); len(others) > 0 { // only a hint
		return fmt.Errorf("this database has no project with %s that your login can see, but has one with %s; "+
			"name yours with --metadata or --schema-prefix, or run `etlgen deploy`",
			db.Prefix(ctx).Setting(), strings.Join(others, " and one with "))
	}
	return errors.New("this database has no etlgen process that your login can see; " +
		"check the database in the connection string, or run `etlgen deploy`")
}

// deployedPrefixes describes the schema prefix of each project in the database.
func deployedPrefixes(ctx context.Context, pool *sql.DB) ([]string, error) {
	prefixes, err := db.SelectColumn[tsql.Prefix](ctx, pool, `
		SELECT LEFT(s.[name], LEN(s.[name]) - 3) FROM sys.schemas AS s
		WHERE s.[name] LIKE N'%etl' AND OBJECT_ID(QUOTENAME(s.[name]) + N'.[CatalogStep]') IS NOT NULL ORDER BY s.[name]`)
	return slice.Map(prefixes, tsql.Prefix.Setting), err
}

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
