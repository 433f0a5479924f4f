package script

import (
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// CreateTable is one batch that creates a table and its indexes.
func CreateTable(set *templates.Set, t *schema.Table) (tsql.SQL, error) {
	return createTable(set, t, false)
}

func createTable(set *templates.Set, t *schema.Table, batches bool) (tsql.SQL, error) {
	elements, indexes := tableParts(t)
	return set.Render("deploy/table", struct {
		*schema.Table
		Elements tsql.SQL
		Creates  []tsql.SQL
		Batches  bool // a database project wants each CREATE in a batch of its own
	}{t, tsql.Join(elements, ",\n    "), indexes, batches})
}

// tableParts spells what stands inside the brackets of CREATE TABLE, and the statements that follow it.
func tableParts(t *schema.Table) (elements, indexes []tsql.SQL) {
	for _, c := range t.Columns {
		definition := ColumnDefinition(t, c)
		if c.Note != "" {
			definition = tsql.SQL("-- "+c.Note.String()+"\n    ") + definition
		}
		elements = append(elements, definition)
	}
	for _, index := range t.Indexes {
		if index.Primary {
			elements = append(elements, primaryKey(t, index))
		} else {
			indexes = append(indexes, CreateIndex(t, index))
		}
	}
	return elements, indexes
}

// ColumnDefinition is a column as CREATE TABLE and ALTER TABLE ADD spell it.
func ColumnDefinition(t *schema.Table, c schema.Column) tsql.SQL {
	definition := c.Name.String() + " " + c.Type.String()
	if c.Identity {
		definition += " IDENTITY(1, 1)"
	}
	if c.NotNull || c.Identity {
		definition += " NOT"
	}
	definition += " NULL"
	if c.Default != "" {
		definition += " CONSTRAINT " + t.DefaultName(c.Name).String() + " DEFAULT (" + string(c.Default) + ")"
	}
	return tsql.SQL(definition)
}

// CreateIndex is the statement that gives an existing table an index or its primary key.
func CreateIndex(t *schema.Table, index schema.Index) tsql.SQL {
	if index.Primary {
		return tsql.F("ALTER TABLE %s ADD %s;", t.Name, primaryKey(t, index))
	}
	kind := clustering(index)
	if index.Unique {
		kind = "UNIQUE " + kind
	}
	statement := tsql.F("CREATE %s INDEX %s ON %s (%s)", kind, t.IndexName(index), t.Name, names(index.Columns))
	if len(index.Include) > 0 {
		statement += tsql.F(" INCLUDE (%s)", names(index.Include))
	}
	if index.Where != "" {
		statement += " WHERE " + index.Where
	}
	return statement + ";"
}

func primaryKey(t *schema.Table, index schema.Index) tsql.SQL {
	return tsql.F("CONSTRAINT %s PRIMARY KEY %s (%s)", t.IndexName(index), clustering(index), names(index.Columns))
}

func clustering(index schema.Index) string {
	if index.Clustered {
		return "CLUSTERED"
	}
	return "NONCLUSTERED"
}

func names(columns []tsql.Ident) string {
	quoted := make([]string, len(columns))
	for i, c := range columns {
		quoted[i] = c.String()
	}
	return strings.Join(quoted, ", ")
}

// CreateSchema is the statement for a schema. One owner for all keeps ownership chains whole,
// so that the right to run a procedure is enough.
func CreateSchema(name tsql.Ident) tsql.SQL {
	return tsql.F("CREATE SCHEMA %s AUTHORIZATION [dbo];", name)
}

// EnsureSchema creates a schema unless it is there.
func EnsureSchema(name tsql.Ident) tsql.SQL {
	return tsql.F("IF SCHEMA_ID(%s) IS NULL EXEC (%s);", tsql.Text(name), tsql.Text(CreateSchema(name)))
}
