package drift

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// catalog is what a live database holds in the process's schemas.
type catalog struct {
	objects map[string]*object // by key
	// isBabelfish is true on Babelfish, whose catalog has no index names, filters or clustering.
	isBabelfish bool
}

type object struct {
	id           int
	name         tsql.Object
	typeCode     string
	text         sql.NullString
	optionsAreOn bool
	columns      []schema.Column
	indexes      []*index
}

type index struct {
	schema.Index
	id       int
	name     string
	disabled bool

	compression, filegroup string
}

func key(name tsql.Object) string { return strings.ToLower(name.String()) }

func readCatalog(ctx context.Context, q db.Querier, schemas []tsql.Ident) (*catalog, error) {
	list, err := json.Marshal(schemas)
	if err != nil {
		return nil, err
	}
	isBabelfish, err := db.SelectColumn[bool](ctx, q,
		"SELECT CASE WHEN SERVERPROPERTY('BabelfishVersion') IS NULL THEN 0 ELSE 1 END")
	if err != nil {
		return nil, err
	}
	objects, err := db.Select(ctx, q, func(o *object) []any {
		return []any{&o.id, &o.name.Schema, &o.name.Name, &o.typeCode, &o.text, &o.optionsAreOn}
	}, `
		SELECT o.[object_id], s.[name], o.[name], RTRIM(o.[type]), m.[definition],
			CASE WHEN m.[uses_ansi_nulls] = 1 AND m.[uses_quoted_identifier] = 1 THEN 1 ELSE 0 END
		FROM sys.objects AS o JOIN sys.schemas AS s ON s.[schema_id] = o.[schema_id]
		LEFT JOIN sys.sql_modules AS m ON m.[object_id] = o.[object_id]
		WHERE o.[type] IN ('U', 'V', 'P', 'FN', 'IF', 'TF', 'TR') AND o.[schema_id] IN (SELECT SCHEMA_ID([value]) FROM OPENJSON(@p1))`,
		string(list))
	if err != nil {
		return nil, err
	}
	c := &catalog{objects: map[string]*object{}, isBabelfish: isBabelfish[0]}
	byID := map[int]*object{}
	for i := range objects {
		c.objects[key(objects[i].name)], byID[objects[i].id] = &objects[i], &objects[i]
	}
	return c, cmp.Or(readColumns(ctx, q, byID), readIndexes(ctx, q, byID))
}

func readColumns(ctx context.Context, q db.Querier, objects map[int]*object) error {
	type row struct {
		schema.Column
		table                int
		nullable, hasDefault bool
	}
	rows, err := db.Select(ctx, q, func(r *row) []any {
		return []any{&r.table, &r.Name, &r.Type.Name, &r.Type.Length, &r.Type.Precision, &r.Type.Scale, &r.nullable, &r.Identity, &r.hasDefault}
	}, `
		SELECT c.[object_id], c.[name], TYPE_NAME(c.[user_type_id]), c.[max_length], c.[precision], c.[scale], c.[is_nullable], c.[is_identity],
			CASE WHEN c.[default_object_id] > 0 THEN 1 ELSE 0 END
		FROM sys.columns AS c WHERE c.[max_length] IS NOT NULL ORDER BY c.[object_id], c.[column_id]`)
	for _, r := range rows {
		if r.NotNull = !r.nullable; r.Type.Unicode() && r.Type.Length != tsql.Max {
			r.Type.Length /= 2
		}
		if r.hasDefault {
			r.Default = "present"
		}
		if o := objects[r.table]; o != nil {
			o.columns = append(o.columns, r.Column)
		}
	}
	return err
}

func readIndexes(ctx context.Context, q db.Querier, objects map[int]*object) error {
	type row struct {
		index
		table    int
		column   tsql.Ident
		included bool
	}
	rows, err := db.Select(ctx, q, func(r *row) []any {
		return []any{
			&r.table, &r.id, &r.name, &r.Primary, &r.Unique, &r.Clustered, &r.Where, &r.disabled, &r.column, &r.included,
			&r.Columnstore, &r.filegroup, &r.compression,
		}
	}, `
		SELECT i.[object_id], i.[index_id], i.[name], i.[is_primary_key], i.[is_unique], CASE WHEN i.[type] IN (1, 5) THEN 1 ELSE 0 END,
			COALESCE(i.[filter_definition], N''), i.[is_disabled], COL_NAME(c.[object_id], c.[column_id]), c.[is_included_column],
			CASE WHEN i.[type] = 5 THEN 1 ELSE 0 END,
			COALESCE((SELECT s.[name] FROM sys.data_spaces AS s WHERE s.[data_space_id] = i.[data_space_id]), N''),
			COALESCE((
				SELECT MIN(p.[data_compression_desc]) FROM sys.partitions AS p
				WHERE p.[object_id] = i.[object_id] AND p.[index_id] = i.[index_id]), N'NONE')
		FROM sys.indexes AS i
		JOIN sys.index_columns AS c ON c.[object_id] = i.[object_id] AND c.[index_id] = i.[index_id]
		WHERE i.[name] IS NOT NULL AND i.[is_hypothetical] = 0 AND (c.[key_ordinal] > 0 OR c.[is_included_column] = 1)
		ORDER BY i.[object_id], i.[index_id], c.[key_ordinal], c.[index_column_id]`)
	for _, r := range rows {
		o := objects[r.table]
		if o == nil {
			continue
		}
		if len(o.indexes) == 0 || o.indexes[len(o.indexes)-1].id != r.id {
			o.indexes = append(o.indexes, &r.index)
		}
		if last := o.indexes[len(o.indexes)-1]; r.included {
			last.Include = append(last.Include, r.column)
		} else {
			last.Columns = append(last.Columns, r.column)
		}
	}
	return err
}
