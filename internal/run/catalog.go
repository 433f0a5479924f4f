package run

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
)

// Table is something that the deployed catalog can run.
type Table struct {
	Name      string
	DependsOn []string
}

// UnknownTableError says that a name is not in the catalog, or is ambiguous there.
type UnknownTableError struct{ Message string }

func (e UnknownTableError) Error() string { return e.Message }

// FindTable returns the qualified name for what a user typed. An empty kind finds a table of any kind.
func FindTable(ctx context.Context, pool *sql.DB, name string, kind model.Kind) (string, error) {
	var full string
	err := pool.QueryRowContext(ctx,
		db.Prefixed(ctx, `DECLARE @Name nvarchar(150); EXEC etl.FindTable @p1, @p2, @Name OUTPUT; SELECT @Name;`),
		name, sql.NullString{String: string(kind), Valid: kind != ""}).Scan(&full)
	var refusal mssql.Error
	if errors.As(err, &refusal) && refusal.Number == db.OwnError {
		return "", UnknownTableError{refusal.Message}
	}
	return full, err
}

// Tables lists the named tables, or all, in the order in which they run.
func Tables(ctx context.Context, pool *sql.DB, names []string) ([]Table, error) {
	if err := RequireProcess(ctx, pool); err != nil {
		return nil, err
	}
	wanted := make([]string, len(names))
	for i, name := range names {
		var err error
		if wanted[i], err = FindTable(ctx, pool, name, ""); err != nil {
			return nil, err
		}
	}
	pairs, err := db.Select(ctx, pool, func(p *[2]string) []any { return []any{&p[0], &p[1]} }, db.Prefixed(ctx, `
		SELECT c.TableName, COALESCE(d.DependsOn, N'')
		FROM etl.Catalog AS c LEFT JOIN etl.CatalogDependency AS d ON d.TableName = c.TableName
		ORDER BY c.RunOrder`))
	var tables []Table
	for _, pair := range pairs {
		if len(names) > 0 && !slices.Contains(wanted, pair[0]) {
			continue
		}
		if len(tables) == 0 || tables[len(tables)-1].Name != pair[0] {
			tables = append(tables, Table{Name: pair[0]})
		}
		if last := &tables[len(tables)-1]; pair[1] != "" {
			last.DependsOn = append(last.DependsOn, pair[1])
		}
	}
	return tables, err
}
