package system

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// tableColumn is a column of etl.Catalog that only sources and targets fill.
type tableColumn struct {
	schema.Column
	value tsql.SQL
}

// tableColumns lists them, with their values for one table.
func tableColumns(t *part.Table, hasTargetChild bool) (all []tableColumn) {
	add := func(name tsql.Ident, declaration string, isSet bool, value tsql.SQL) {
		if !isSet {
			value = tsql.Null
		}
		all = append(all, tableColumn{schema.Nullable(name, declaration), value})
	}
	flag := func(name tsql.Ident, value bool) { add(name, "bit", true, tsql.Flag(value)) }
	text := func(name tsql.Ident, declaration, value string) {
		add(name, declaration, value != "", tsql.Literal(value))
	}
	object := func(name tsql.Ident, isSet bool, o tsql.Object) { add(name, "nvarchar(600)", isSet, o.Text().SQL()) }
	percent := func(name tsql.Ident, p *float64) {
		if add(name, "decimal(9,6)", false, ""); p != nil {
			all[len(all)-1].value = tsql.SQL(strconv.FormatFloat(*p, 'f', -1, 64))
		}
	}
	documents, destination := cmp.Or(t.Source.Document, t.Table), tsql.Null
	if t.Target.Load != nil {
		destination = t.Target.Load.Table.Text()
	}

	text("Format", "nvarchar(10)", string(t.Format))
	flag("IsFull", t.Full)
	flag("IsScoped", t.Scope != nil)
	flag("IsOptional", t.IsOptional)
	flag("IsOrdered", t.IsOrdered())
	matchings := map[model.Matching]string{model.ByKey: "key", model.ByValues: "values", model.Appended: "append"}
	text("Matching", "varchar(6)", matchings[t.Matching])
	add("KeyColumns", "nvarchar(max)", true, part.ColumnList(t.Key))
	add("KeyLength", "int", true, tsql.Int(len(t.Key)))
	percent("MaxDeletedPercent", &t.MaxDeletedPercent)
	percent("MaxRejectedPercent", t.MaxRejectedPercent)
	percent("MaxShrinkPercent", &t.MaxShrinkPercent)
	percent("MaxOpenPercent", &t.MaxOpenPercent)
	text("WatchedColumns", "nvarchar(max)", watchedColumns(t))
	object("InputTable", true, t.Input())
	object("TypedTable", true, t.Typed())
	object("SkippedTable", true, t.Skipped())
	object("HashesTable", true, t.Hashes())
	object("RejectedTable", true, t.Rejected())
	object("RejectedTextTable", true, t.RejectedText())
	object("ImageTable", t.Overwrites(), t.Images())
	add("DocumentsOf", "nvarchar(150)", t.Format.IsDocument(), tsql.Literal(documents.ID()))
	object("DocumentTable", t.Format.IsDocument(), t.Documents())
	text("TimeZone", "nvarchar(128)", t.Arrival.TimeZone)
	add("ExpectEvery", "int", t.Arrival.ExpectEvery > 0, tsql.Int(int(t.Arrival.ExpectEvery.Seconds())))
	flag("ReadsFileName", model.Where(t.Columns, func(c *model.Column) bool { return c.From == model.FromFile }) != nil)
	text("ValueDefinition", "varchar(32)", valueDefinition(t))
	add("Destination", "nvarchar(1100)", true, destination)
	flag("DeletesLast", t.RemovesRows() && hasTargetChild)
	flag("IsRepeatable", t.Target.IsRepeatable)
	flag("KeepsPast", t.IsTarget && t.Target.Source == nil && (!t.Restates() || !t.Target.ReadsVersions) && (t.LoadsHistory() || !t.Full))
	return all
}

// watchedColumns lists, as JSON, the quoted columns of a source that must not be empty in a whole delivery.
func watchedColumns(t *part.Table) string {
	var names []string
	for _, c := range t.Columns {
		if !t.IsTarget && !c.IsKey && !c.MayBeEmpty {
			names = append(names, c.Ident().String())
		}
	}
	if names == nil {
		return ""
	}
	list, _ := json.Marshal(names) // strings cannot fail
	return string(list)
}

// valueDefinition changes with the settings under which the same file would give other values. Rules are not among them.
func valueDefinition(t *part.Table) string {
	settings := []tsql.SQL{t.Filter}
	for _, c := range t.Columns {
		reading, _ := json.Marshal(c.Reading) // plain values cannot fail
		settings = append(settings, tsql.F("%s %s %s", c.Origin(), reading, c.Prepare))
		if c.Resolve != nil && c.Resolve.Lookup != nil {
			settings = append(settings, tsql.F("%v", c.Resolve.Lookup.Values))
		}
	}
	return tsql.Digest(settings...)
}
