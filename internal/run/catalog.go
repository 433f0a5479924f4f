package run

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/db"
)

// Table is something that the deployed catalog can run.
type Table struct {
	Name      string
	DependsOn []string
	Members   []string // the tables that run under this name: itself, or the sources of a set
	Set       string   // the same for all sources of a set
	LastJob   int64    // the last that has had its turn, so not one that was skipped or has failed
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

// Tables lists the named tables, or all, in the order in which they run. The name of a set stands for its sources.
func Tables(ctx context.Context, pool *sql.DB, names []string) ([]Table, error) {
	if err := RequireProcess(ctx, pool); err != nil {
		return nil, err
	}
	type row struct {
		Table
		parent string
	}
	rows, err := db.Select(ctx, pool, func(r *row) []any { return []any{&r.Name, &r.Set, &r.LastJob, &r.parent} }, db.Prefixed(ctx, `
		SELECT c.TableName, c.SetName, COALESCE(j.JobInstanceId, 0), COALESCE(d.DependsOn, N'')
		FROM etl.Catalog AS c
		OUTER APPLY (SELECT TOP (1) JobInstanceId FROM etl.JobInstance WITH (READUNCOMMITTED)
			WHERE TableName = c.TableName AND Status IN ('succeeded', 'refused', 'undone') ORDER BY JobInstanceId DESC) AS j
		LEFT JOIN etl.CatalogDependency AS d ON d.TableName = c.TableName
		ORDER BY c.RunOrder`))
	wanted := make([]string, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		wanted[i], err = FindTable(ctx, pool, names[i], "")
		isSet := func(r row) bool {
			return strings.EqualFold(r.Set, names[i]) || strings.EqualFold(r.Set, "set."+names[i])
		}
		if at := slices.IndexFunc(rows, isSet); err != nil && at >= 0 {
			wanted[i], err = rows[at].Set, nil
		}
	}
	var tables []Table
	for _, r := range rows {
		if len(names) > 0 && !slices.Contains(wanted, r.Name) && (!strings.HasPrefix(r.Set, "set.") || !slices.Contains(wanted, r.Set)) {
			continue
		}
		if r.Members = []string{r.Name}; len(tables) == 0 || tables[len(tables)-1].Name != r.Name {
			tables = append(tables, r.Table)
		}
		if last := &tables[len(tables)-1]; r.parent != "" {
			last.DependsOn = append(last.DependsOn, r.parent)
		}
	}
	if err != nil {
		return nil, err
	}
	return tables, nil
}

// joinSets replaces the sources of each set, which are adjacent, with one table that has the set's name and their dependencies.
func joinSets(tables []Table) (joined []Table) {
	setOf := map[string]string{}
	for _, t := range tables {
		if setOf[t.Name] = t.Set; joined == nil || joined[len(joined)-1].Set != t.Set {
			joined = append(joined, Table{Name: t.Set, Set: t.Set})
		}
		set := &joined[len(joined)-1]
		set.Members, set.LastJob = append(set.Members, t.Name), max(set.LastJob, t.LastJob)
		for _, parent := range t.DependsOn {
			if setOf[parent] != t.Set {
				set.DependsOn = append(set.DependsOn, setOf[parent])
			}
		}
	}
	return joined
}

// FindSource is FindTable for a source. The name of a set stands for one of its sources, which to the procedures means the set.
func FindSource(ctx context.Context, pool *sql.DB, name string) (string, error) {
	source, err := FindTable(ctx, pool, name, model.SourceKind)
	if _, isUnknown := errors.AsType[UnknownTableError](err); isUnknown {
		// Unlike Tables, this needs no more than the rights of etl_loader.
		tables, _ := db.Select(ctx, pool, func(t *Table) []any { return []any{&t.Name, &t.Set} },
			db.Prefixed(ctx, `SELECT TableName, SetName FROM etl.Catalog ORDER BY RunOrder`))
		set := "set." + strings.TrimPrefix(name, "set.")
		if member := slice.Find(tables, func(t Table) bool { return strings.EqualFold(t.Set, set) }); member.Name != "" {
			return member.Name, nil
		}
	}
	return source, err
}
