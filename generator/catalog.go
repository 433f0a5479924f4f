package generator

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// entry is what the catalog says of an entity, besides what the model does.
type entry struct {
	table      *model.Table // nil for a part of the vault
	history    tsql.Object  // where its rows are stored
	definition string       // changes with anything that decides what a delivered row becomes
	steps      []step
}

// step is one of an entity's own procedures.
type step struct {
	name      string
	procedure tsql.Object
}

// numbered are the steps that a job takes in one transaction, in order. The load of a part of the vault is its historize.
var numbered = []string{"extract", "type", "check", "hash", "historize"}

func (b *builder) addCatalogTables() {
	b.systemTable("Catalog", "One row per source, target and part of the vault. Every deploy writes it anew.", columns(
		"TableName nvarchar(150) !", "Kind nvarchar(20) !", "Name nvarchar(128) !", "RunOrder int !", "HistoryTable nvarchar(600) !",
		"ReadsSensitive bit !", "Definition varchar(32)", "Format nvarchar(10)", "IsFull bit", "MaxDeletedPercent decimal(9,6)",
		"MaxRejectedPercent decimal(9,6)", "InputTable nvarchar(600)", "RejectedTable nvarchar(600)", "DocumentsOf nvarchar(150)",
		"DocumentTable nvarchar(600)", "Destination nvarchar(1100)", "DeletesLast bit", "MaxShrinkPercent decimal(9,6)",
		"TypedTable nvarchar(600)", "SkippedTable nvarchar(600)", "WatchedColumns nvarchar(max)",
	), primaryKey("TableName"))
	b.systemTable("CatalogStep", "The procedures that hold each table's own statements.", columns(
		"TableName nvarchar(150) !", "StepName varchar(10) !", "Step int", "ProcedureName nvarchar(600) !",
	), primaryKey("TableName", "StepName"))
	b.systemTable("CatalogDependency", "Which table runs after which.", columns(
		"TableName nvarchar(150) !", "DependsOn nvarchar(150) !",
	), primaryKey("TableName", "DependsOn"))
}

// insert is one INSERT ... VALUES of the catalog's script.
type insert struct {
	Table   tsql.Object
	Columns tsql.SQL
	Rows    []tsql.SQL
}

func (b *builder) addCatalog() {
	hasTargetChild, sensitive := map[*model.Entity]bool{}, map[*model.Entity]bool{}
	for _, e := range b.project.Order {
		sensitive[e] = e.SeesSensitive
		for _, parent := range e.DependsOn {
			hasTargetChild[parent] = hasTargetChild[parent] || e.Kind == model.TargetKind
			sensitive[e] = sensitive[e] || sensitive[parent]
		}
	}
	var tables, steps, dependencies []tsql.SQL
	for i, e := range b.project.Order {
		entry, id := b.entries[e], text(e.ID())
		values := []tsql.SQL{id, text(string(e.Kind)), text(e.Name), number(i + 1), entry.history.Text().SQL(), bit(sensitive[e]), text(entry.definition)}
		tables = append(tables, row(append(values, tableValues(entry.table, hasTargetChild[e])...)...))
		for _, s := range entry.steps {
			position := null
			if at := slices.Index(numbered, s.name); at >= 0 {
				position = number(at + 1)
			}
			steps = append(steps, row(id, text(s.name), position, s.procedure.Text().SQL()))
		}
		for _, parent := range e.DependsOn {
			dependencies = append(dependencies, row(id, text(parent.ID())))
		}
	}
	inserts := slices.Concat(b.inserts("Catalog", tables), b.inserts("CatalogStep", steps), b.inserts("CatalogDependency", dependencies))
	b.Scripts = append(b.Scripts, schema.Script{Purpose: "The catalog.", SQL: b.render("catalog", inserts)})
	for _, t := range b.project.Tables {
		if t.SeesSensitive {
			b.Scripts = append(b.Scripts, schema.Script{Purpose: tsql.Comment("the log of " + t.ID()), SQL: b.render("mask_log", newMaskedLog(t))})
		}
	}
}

// tableValues are the columns of etl.Catalog from Format on.
func tableValues(t *model.Table, hasTargetChild bool) []tsql.SQL {
	if t == nil {
		return slices.Repeat([]tsql.SQL{null}, 14)
	}
	documentsOf, documents, destination, deletesLast := null, null, null, false
	if t.Format.IsDocument() {
		documentsOf, documents = text(t.Source.Document.ID()), t.Documents().Text().SQL()
	}
	if to := t.Target.Load; to != nil {
		destination, deletesLast = text(to.Table.String()), to.OnDelete == model.Delete && hasTargetChild
	}
	percent := func(p float64) tsql.SQL { return tsql.SQL(strconv.FormatFloat(p, 'f', -1, 64)) }
	maxRejected := null
	if t.MaxRejectedPercent != nil {
		maxRejected = percent(*t.MaxRejectedPercent)
	}
	return []tsql.SQL{
		text(string(t.Format)), bit(t.Full), percent(t.MaxDeletedPercent), maxRejected,
		t.Input().Text().SQL(), t.Rejected().Text().SQL(), documentsOf, documents, destination, bit(deletesLast),
		percent(t.MaxShrinkPercent), t.Typed().Text().SQL(), t.Skipped().Text().SQL(), watchedColumns(t),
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
		return null
	}
	list, _ := json.Marshal(names) // strings cannot fail
	return text(string(list))
}

// maskedLog says which of a table's logged values may stay.
type maskedLog struct {
	*model.Table
	Harmless  []tsql.SQL // the names of those columns
	MasksKeys bool
}

func newMaskedLog(t *model.Table) maskedLog {
	harmless := where(t.Columns, func(c *model.Column) bool { return !c.Masked })
	return maskedLog{t, each(model.Names(harmless), text), slices.ContainsFunc(t.Key, func(c *model.Column) bool { return c.Masked })}
}

// inserts fills every column of a system table, in statements of no more rows than VALUES takes.
func (b *builder) inserts(name tsql.Ident, rows []tsql.SQL) []insert {
	table := b.Tables[slices.IndexFunc(b.Tables, func(t schema.Table) bool { return t.Name == etl(name) })]
	names := tsql.Join(each(table.Columns, func(c schema.Column) tsql.SQL { return c.Name.Of("") }), ", ")
	var all []insert
	for chunk := range slices.Chunk(rows, 1000) {
		all = append(all, insert{table.Name, names, chunk})
	}
	return all
}

const null tsql.SQL = "NULL"

func row(values ...tsql.SQL) tsql.SQL { return "(" + tsql.Join(values, ", ") + ")" }
func text(s string) tsql.SQL          { return tsql.Text(s).SQL() }
func number(n int) tsql.SQL           { return tsql.SQL(strconv.Itoa(n)) }

func bit(on bool) tsql.SQL {
	if on {
		return "1"
	}
	return "0"
}
