package infer

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// liveTable is a table, view or synonym as the server describes it.
type liveTable struct {
	name    string
	columns []*sql.ColumnType
	catalog []catalogEntry // those of the primary key first, then those of the other unique indexes
}

// catalogEntry is a column, once for each unique index that has it.
type catalogEntry struct {
	name               string
	identity, nullable bool
	computed           bool // the server fills it: it is computed, a rowversion, or the period of a temporal table
	index              int  // -1: none
}

// Table proposes a source that copies a table, or a target that loads it.
func Table(ctx context.Context, pool *sql.DB, path tsql.Path, name string, kind model.Kind) (*Proposal, error) {
	t := &liveTable{name: path.String()}
	if err := t.describe(ctx, pool); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if len(path) < 4 {
		if err := t.readCatalog(ctx, pool, path); err != nil {
			return nil, err
		}
	}
	p := &Proposal{section: string(kind), name: name}
	names := map[string]string{}
	for _, c := range t.columns {
		if proposed := p.addLiveColumn(t, c, kind); proposed != nil {
			names[c.Name()] = proposed.name
		}
	}
	if len(p.columns) == 0 {
		return nil, fmt.Errorf("%s has no column that a %s can have", path, kind)
	}
	p.set("delivery", quote("full"), `a key that is absent is deleted; write "delta" to keep it`)
	p.setLiveKey(t, names)
	if kind == model.SourceKind {
		p.set("format", quote(string(model.DBTable)), "")
		p.set("table", quote(t.name), "")
	} else {
		p.setLoad(t, db.Prefix(ctx))
	}
	return p, nil
}

// describe asks for an empty result, which works through synonyms and linked servers too.
func (t *liveTable) describe(ctx context.Context, pool *sql.DB) error {
	rows, err := pool.QueryContext(ctx, "SELECT TOP (0) * FROM "+t.name+";")
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	if t.columns, err = columnTypes(rows.ColumnTypes); err != nil {
		return err
	}
	return rows.Err()
}

// columnTypes gives an error where the driver panics, as it does for a user's CLR type.
func columnTypes(ask func() ([]*sql.ColumnType, error)) (columns []*sql.ColumnType, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a column has a type that the driver cannot describe, such as a CLR type; "+
				"name a view that casts it or leaves it out (%v)", cause)
		}
	}()
	return ask()
}

func (t *liveTable) readCatalog(ctx context.Context, pool *sql.DB, path tsql.Path) (err error) {
	sys := "sys"
	if len(path) == 3 {
		sys = path[0].String() + ".sys"
	}
	fields := func(e *catalogEntry) []any { return []any{&e.name, &e.identity, &e.computed, &e.nullable, &e.index} }
	t.catalog, err = db.Select(ctx, pool, fields, `
SELECT c.name, c.is_identity,
	CASE WHEN c.is_computed = 1 OR c.generated_always_type > 0 OR TYPE_NAME(c.system_type_id) IN (N'timestamp', N'rowversion')
		THEN 1 ELSE 0 END,
	c.is_nullable, ISNULL(i.index_id, -1)
FROM `+sys+`.columns AS c
LEFT JOIN `+sys+`.index_columns AS k ON k.object_id = c.object_id AND k.column_id = c.column_id AND k.key_ordinal > 0
LEFT JOIN `+sys+`.indexes AS i ON i.object_id = k.object_id AND i.index_id = k.index_id AND i.is_unique = 1 AND i.has_filter = 0
WHERE c.object_id = OBJECT_ID(@p1)
ORDER BY i.is_primary_key DESC, i.index_id, k.key_ordinal;`, t.name)
	for i, e := range t.catalog {
		// The catalog of some servers has the names in lower case.
		if c := slice.Find(t.columns, func(c *sql.ColumnType) bool { return strings.EqualFold(c.Name(), e.name) }); c != nil {
			t.catalog[i].name = c.Name()
		}
	}
	return err
}

// addLiveColumn is nil for a column that is left out.
func (p *Proposal) addLiveColumn(t *liveTable, live *sql.ColumnType, kind model.Kind) *column {
	isTarget, entry := kind == model.TargetKind, slice.Find(t.catalog, func(e catalogEntry) bool { return e.name == live.Name() })
	if isTarget && (entry.identity || entry.computed) {
		return nil
	}
	declared, err := tsql.ParseType(declaration(live))
	name := strings.TrimSpace(strings.TrimLeft(live.Name(), "_"))
	if err != nil || isTarget && name != live.Name() {
		p.note("The column %s (%s) is left out: a %s cannot have its name or type.", live.Name(), strings.ToLower(live.DatabaseTypeName()), kind)
		return nil
	}
	c := p.addColumn(name, "Column")
	c.sqlType = declared.String()
	if c.name != live.Name() {
		c.set("from", quote(live.Name()))
	}
	if !isTarget && strings.EqualFold(live.DatabaseTypeName(), "xml") {
		c.set("source_type", quote("xml"))
	}
	// A source reads blank text as NULL, so NOT NULL says nothing about its text columns.
	if entry.name != "" && !entry.nullable && (isTarget || declared.Family() != tsql.Characters) {
		c.set("required", "true")
	}
	return c
}

func declaration(c *sql.ColumnType) string {
	name := strings.ToLower(c.DatabaseTypeName())
	switch name {
	case "text":
		return "varchar(max)"
	case "ntext", "xml":
		return "nvarchar(max)"
	case "image":
		return "varbinary(max)"
	case "binary":
		name = "varbinary"
	}
	precision, scale, scaled := c.DecimalSize()
	switch length, sized := c.Length(); {
	case sized && length > 8000:
		return name + "(max)"
	case sized:
		return fmt.Sprintf("%s(%d)", name, length)
	case name == "decimal" || name == "numeric":
		return fmt.Sprintf("%s(%d,%d)", name, precision, scale)
	case scaled && slices.Contains([]string{"time", "datetime2", "datetimeoffset"}, name):
		return fmt.Sprintf("%s(%d)", name, scale)
	}
	return name
}

// setLiveKey takes the first unique index whose columns are all proposed, which for a target excludes the identity.
func (p *Proposal) setLiveKey(t *liveTable, names map[string]string) {
	for _, first := range t.catalog {
		index := slice.Filter(t.catalog, func(e catalogEntry) bool { return e.index == first.index })
		if key := slice.Map(index, func(e catalogEntry) string { return names[e.name] }); first.index >= 0 && !slices.Contains(key, "") {
			p.set("key", quoteList(key), "")
			return
		}
	}
	p.set("key", quoteList([]string{p.columns[0].name}), "a guess: no unique index shows the business key")
}

func (p *Proposal) setLoad(t *liveTable, prefix tsql.Prefix) {
	columns := slice.Map(p.columns, func(c *column) string { return tsql.Ident(c.name).String() })
	from := prefix.Object("T2", tsql.Ident(p.name+"_Current"))
	p.set("select", quote("SELECT "+strings.Join(columns, ", ")+" FROM "+from.String()), "write the query that returns these columns")
	load := []setting{{key: "table", value: quote(t.name)}}
	if e := slice.Find(t.catalog, func(e catalogEntry) bool { return e.identity }); e.identity {
		load = append(load, setting{key: "identity", value: quote(e.name)})
	}
	p.set("load", "{ "+inline(load)+" }", "")
}
