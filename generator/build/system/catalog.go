package system

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// numbered are the steps that a job runs in one transaction, in order. A vault table has only historize, which is its load.
var numbered = []string{"extract", "type", "check", "hash", "historize"}

// tableColumns are the columns of etl.Catalog that only sources and targets fill.
var tableColumns = []schema.Column{
	schema.Nullable("Format", "nvarchar(10)"),
	schema.Nullable("IsFull", "bit"),
	schema.Nullable("MaxDeletedPercent", "decimal(9,6)"),
	schema.Nullable("MaxRejectedPercent", "decimal(9,6)"),
	schema.Nullable("InputTable", "nvarchar(600)"),
	schema.Nullable("RejectedTable", "nvarchar(600)"),
	schema.Nullable("DocumentsOf", "nvarchar(150)"),
	schema.Nullable("DocumentTable", "nvarchar(600)"),
	schema.Nullable("Destination", "nvarchar(1100)"),
	schema.Nullable("DeletesLast", "bit"),
	schema.Nullable("MaxShrinkPercent", "decimal(9,6)"),
	schema.Nullable("TypedTable", "nvarchar(600)"),
	schema.Nullable("SkippedTable", "nvarchar(600)"),
	schema.Nullable("HashesTable", "nvarchar(600)"),
	schema.Nullable("WatchedColumns", "nvarchar(max)"),
	schema.Nullable("IsScoped", "bit"),
	schema.Nullable("IsAppended", "bit"),
	schema.Nullable("TimeZone", "nvarchar(128)"),
	schema.Nullable("ExpectEvery", "int"),
}

func addCatalogTables(b *part.Builder) {
	b.SystemTable("Catalog", "One row per source, target and vault table. Every deploy rewrites it.", append([]schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("Kind", "nvarchar(20)"),
		schema.NotNull("Name", "nvarchar(128)"),
		schema.NotNull("RunOrder", "int"),
		schema.NotNull("HistoryTable", "nvarchar(600)"),
		schema.NotNull("ReadsSensitive", "bit"),
		schema.Nullable("Definition", "varchar(32)"),
	}, tableColumns...), schema.PrimaryKey("TableName"))
	b.SystemTable("CatalogStep", "The procedures that hold each table's own statements.", []schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("StepName", "varchar(10)"),
		schema.Nullable("Step", "int"),
		schema.NotNull("ProcedureName", "nvarchar(600)"),
	}, schema.PrimaryKey("TableName", "StepName"))
	b.SystemTable("CatalogDependency", "Which table runs after which.", []schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("DependsOn", "nvarchar(150)"),
	}, schema.PrimaryKey("TableName", "DependsOn"))
}

// AddCatalog adds the script that fills the catalog.
func AddCatalog(b *part.Builder) {
	hasTargetChild, sensitive := map[*model.Entity]bool{}, map[*model.Entity]bool{}
	for _, e := range b.Project.Order {
		sensitive[e] = e.SeesSensitive
		for _, parent := range e.DependsOn {
			hasTargetChild[parent] = hasTargetChild[parent] || e.Kind == model.TargetKind && !slices.Contains(e.Awaits, parent)
			sensitive[e] = sensitive[e] || sensitive[parent]
		}
	}
	var tables, steps, dependencies []tsql.SQL
	for i, e := range b.Project.Order {
		entry, id := b.Entries[e], tsql.Literal(e.ID())
		values := []tsql.SQL{id, tsql.Literal(string(e.Kind)), tsql.Literal(e.Name), tsql.Int(i + 1), entry.History.Text().SQL(),
			tsql.Flag(sensitive[e]), definition(entry)}
		tables = append(tables, tsql.Row(append(values, tableValues(entry.Table, hasTargetChild[e])...)...))
		for _, s := range entry.Steps {
			position := tsql.Null
			if at := slices.Index(numbered, s.Name); at >= 0 {
				position = tsql.Int(at + 1)
			}
			steps = append(steps, tsql.Row(id, tsql.Literal(s.Name), position, s.Procedure.Text().SQL()))
		}
		for _, parent := range e.DependsOn {
			dependencies = append(dependencies, tsql.Row(id, tsql.Literal(parent.ID())))
		}
	}
	inserts := slices.Concat(b.Inserts("Catalog", tables), b.Inserts("CatalogStep", steps), b.Inserts("CatalogDependency", dependencies))
	b.Scripts = append(b.Scripts, schema.Script{Purpose: "The catalog.", SQL: b.Render("deploy/catalog", inserts)})
	addLogMasks(b)
}

// definition changes with the value of a variable too, since a SELECT on another database is another SELECT.
func definition(entry *part.Entry) tsql.SQL {
	if entry.Variables == nil {
		return tsql.Literal(entry.Definition)
	}
	return tsql.F("CAST(CAST(HASHBYTES('SHA2_256', '%s %v') AS bigint) AS varchar(32))", entry.Definition, entry.Variables)
}

// tableValues fills tableColumns.
func tableValues(t *model.Table, hasTargetChild bool) []tsql.SQL {
	if t == nil {
		return slices.Repeat([]tsql.SQL{tsql.Null}, len(tableColumns))
	}
	documentsOf, documents, destination, deletesLast := tsql.Null, tsql.Null, tsql.Null, false
	if t.Format.IsDocument() {
		documentsOf, documents = tsql.Literal(t.Source.Document.ID()), t.Documents().Text().SQL()
	}
	if to := t.Target.Load; to != nil {
		destination, deletesLast = to.Table.Text(), t.RemovesRows() && hasTargetChild
	}
	percent := func(p float64) tsql.SQL { return tsql.SQL(strconv.FormatFloat(p, 'f', -1, 64)) }
	maxRejected := tsql.Null
	if t.MaxRejectedPercent != nil {
		maxRejected = percent(*t.MaxRejectedPercent)
	}
	expectEvery := tsql.Null
	if every := t.Arrival.ExpectEvery; every > 0 {
		expectEvery = tsql.Int(int(every.Seconds()))
	}
	return []tsql.SQL{
		tsql.Literal(string(t.Format)), tsql.Flag(t.Full), percent(t.MaxDeletedPercent), maxRejected,
		t.Input().Text().SQL(), t.Rejected().Text().SQL(), documentsOf, documents, destination, tsql.Flag(deletesLast),
		percent(t.MaxShrinkPercent), t.Typed().Text().SQL(), t.Skipped().Text().SQL(), t.Hashes().Text().SQL(), watchedColumns(t),
		tsql.Flag(t.Scope != nil), tsql.Flag(t.IsAppended()), tsql.LiteralOrNull(t.Arrival.TimeZone), expectEvery,
	}
}

// watchedColumns lists, as JSON, the quoted columns of a source that must not be empty in a whole delivery.
func watchedColumns(t *model.Table) tsql.SQL {
	var names []string
	for _, c := range t.Columns {
		if t.Kind == model.SourceKind && !c.IsKey && !c.MayBeEmpty {
			names = append(names, c.Ident().String())
		}
	}
	if names == nil {
		return tsql.Null
	}
	list, _ := json.Marshal(names) // strings cannot fail
	return tsql.Literal(string(list))
}
