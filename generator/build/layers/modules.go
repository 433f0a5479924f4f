// Package layers builds the tables and procedures that take a source from E0 to T2, and a target from L1 to L2.
package layers

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// AddModules adds the view of a source or target, and a procedure for each of its steps.
func AddModules(b *part.Builder, t *part.Table) {
	entry := &part.Entry{Table: t.Table, History: t.History()}
	b.Entries[&t.Entity] = entry
	b.Module(schema.View, t.Current(), t.ID(), "layers/current", t)
	if !t.IsSCD1 {
		b.Module(schema.Function, t.AsOf(), t.ID(), "layers/as_of", historizing{t})
	}
	b.Module(schema.View, t.Rejected(), t.ID(), "layers/rejected", t)
	var extract tsql.SQL
	switch t.Format {
	case model.JSON:
		b.Module(schema.Function, b.ETL("JsonIsTooDeep"), "", "layers/json_is_too_deep", nil)
		statement, err := shredJSON(t.Table)
		addShredding(b, t, "layers/shred_json", statement, err)
	case model.XML:
		statement, err := shredXML(t.Table)
		addShredding(b, t, "layers/shred_xml", statement, err)
	case model.DBTable:
		extract = b.Step(t, "Extract", "layers/extract_table", newExtraction(t))
	case model.Select:
		extract = b.Step(t, "Extract", "target/extract_select", selection{newExtraction(t)})
		entry.Reads = reads(t)
		addFollowing(b, t)
	}
	typing, compare := newTyping(t, b.Prefix), "layers/compare"
	if t.Restates() {
		compare = "target/compare_versions"
	}
	meaning := []tsql.SQL{
		extract, b.Step(t, "Type", "layers/type", typing), b.Step(t, "Check", "layers/check", newChecking(t, typing.rules)),
		b.Step(t, "Hash", "layers/hash", t),
		b.Step(t, "Compare", compare, historizing{t}), b.Step(t, "Historize", "layers/historize", historizing{t}),
	}
	for _, f := range typing.functions {
		meaning = append(meaning, b.Module(schema.Function, b.ETL(f.Name), "", "convert/function", f))
	}
	entry.Definition = tsql.Digest(meaning...)
	for _, v := range b.Variables {
		if slices.ContainsFunc(meaning, func(sql tsql.SQL) bool { return strings.Contains(string(sql), v.String()) }) {
			entry.Variables = append(entry.Variables, v)
		}
	}
	if !t.IsTarget {
		b.Step(t, "Preview", "layers/preview", historizing{t})
	}
	if orphans := checksOf(t, typing.rules, needsOtherParent(t)); orphans != nil && !t.IsTarget {
		b.Step(t, "Orphans", "operations/orphans", struct {
			*part.Table
			Rules []check
		}{t, orphans})
	}
}

func addShredding(b *part.Builder, t *part.Table, template string, statement any, err error) {
	if b.Fail(err); err == nil {
		b.Step(t, "Extract", template, statement)
	}
}
