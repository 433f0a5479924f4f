package system

import (
	"cmp"
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

func addCatalogTables(b *part.Builder) {
	columns := []schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("Kind", "nvarchar(20)"),
		schema.NotNull("Name", "nvarchar(128)"),
		schema.NotNull("RunOrder", "int"),
		schema.NotNull("HistoryTable", "nvarchar(600)"),
		schema.NotNull("ReadsSensitive", "bit"),
		schema.Nullable("Definition", "varchar(32)"),
		schema.Nullable("SetName", "nvarchar(150)"),
		schema.Nullable("Component", "int"),
	}
	for _, c := range tableColumns(part.NewTable(&model.Table{}), false) {
		columns = append(columns, c.Column)
	}
	b.SystemTable("Catalog", "One row per source, target, vault table and assertion. Every deploy rewrites it.",
		columns, schema.PrimaryKey("TableName"))
	b.SystemTable("CatalogStep", "The procedures that hold each table's own statements.", []schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("StepName", "varchar(10)"),
		schema.NotNull("ProcedureName", "nvarchar(600)"),
	}, schema.PrimaryKey("TableName", "StepName"))
	b.SystemTable("CatalogDependency", "Which table runs after which.", []schema.Column{
		schema.NotNull("TableName", "nvarchar(150)"),
		schema.NotNull("DependsOn", "nvarchar(150)"),
	}, schema.PrimaryKey("TableName", "DependsOn"))
	if b.Uses.Readers {
		b.SystemTable("CatalogInput", "What each target and vault table reads. A target's own row stands for its definition.", []schema.Column{
			schema.NotNull("TableName", "nvarchar(150)"),
			schema.NotNull("SourceName", "nvarchar(150)"),
			schema.Nullable("Mapping", "varchar(16)"),
			schema.NotNull("Restarts", "bit"),
		}, schema.PrimaryKey("TableName", "SourceName"))
	}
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
	var tables, steps, dependencies, inputs []tsql.SQL
	components := b.Project.Components()
	for i, e := range b.Project.Order {
		entry, id := b.Entries[e], tsql.Literal(e.ID())
		t, set := cmp.Or(entry.Table, &model.Table{}), id
		if t.Set != nil {
			set = tsql.Literal(t.Set.ID)
		}
		values := []tsql.SQL{id, tsql.Literal(string(e.Kind)), tsql.Literal(e.Name), tsql.Int(i + 1), entry.History.Text().SQL(),
			tsql.Flag(sensitive[e]), definition(entry), set, tsql.Int(components[e])}
		for _, c := range tableColumns(part.NewTable(t), hasTargetChild[e]) {
			if entry.Table == nil {
				c.value = tsql.Null
			}
			values = append(values, c.value)
		}
		tables = append(tables, tsql.Row(values...))
		for _, s := range entry.Steps {
			steps = append(steps, tsql.Row(id, tsql.Literal(s.Name), s.Procedure.Text().SQL()))
		}
		for _, parent := range e.DependsOn {
			dependencies = append(dependencies, tsql.Row(id, tsql.Literal(parent.ID())))
		}
		for _, r := range entry.Reads {
			inputs = append(inputs, tsql.Row(id, tsql.Literal(r.Name), tsql.LiteralOrNull(r.Mapping), tsql.Flag(r.Restarts)))
		}
	}
	var data struct {
		Tables, Shared []tsql.Object
		Inserts        []part.Insert
	}
	rows := map[tsql.Ident][]tsql.SQL{"Catalog": tables, "CatalogStep": steps, "CatalogDependency": dependencies, "CatalogInput": inputs}
	for _, t := range b.Tables {
		if filling, isCatalog := rows[t.Name.Name]; t.Role == schema.System && isCatalog {
			data.Tables, data.Inserts = append(data.Tables, t.Name), append(data.Inserts, b.Inserts(t.Name.Name, filling)...)
		} else if t.Role == schema.System && t.Column("JobInstanceId") != nil {
			data.Shared = append(data.Shared, t.Name)
		}
	}
	b.Scripts = append(b.Scripts, schema.Script{Purpose: "The catalog.", SQL: b.Render("deploy/catalog", data)})
	addLogMasks(b)
}

// definition changes with the value of a variable too, since a SELECT on another database is another SELECT.
func definition(entry *part.Entry) tsql.SQL {
	if entry.Variables == nil {
		return tsql.Literal(entry.Definition)
	}
	return tsql.F("CAST(CAST(HASHBYTES('SHA2_256', '%s %v') AS bigint) AS varchar(32))", entry.Definition, entry.Variables)
}
