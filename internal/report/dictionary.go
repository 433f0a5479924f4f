package report

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// entry describes one source, target or vault table in the data dictionary.
type entry struct {
	box
	Inputs, Readers []box
	Facts           []fact
	Columns         []column
	Rules           []string
	Select          string
}

type fact struct{ Name, Value string }

type column struct {
	*model.Column
	Origin string
	Format []string // how a supplier must write its values
	Rules  []string
}

// filledColumns says which optional columns of an entry's HTML table have any content.
type filledColumns struct{ Origin, Format, Rules, Description bool }

// Filled lets the page leave out the empty columns.
func (e entry) Filled() (f filledColumns) {
	for _, c := range e.Columns {
		f.Origin = f.Origin || c.Origin != "" && c.Origin != c.Name
		f.Format = f.Format || len(c.Format) > 0
		f.Rules = f.Rules || len(c.Rules) > 0
		f.Description = f.Description || c.Description != ""
	}
	return f
}

func dictionary(project *model.Project) []entry {
	byEntity := vaultEntries(project.Vault)
	for _, t := range project.Tables {
		byEntity[&t.Entity] = tableEntry(t)
	}
	for _, a := range project.Assertions {
		e := entry{box: box{Entity: &a.Entity}, Select: strings.TrimSpace(when(a.With != "", "WITH "+string(a.With)) + "\n" + string(a.Select))}
		e.add("Logs the "+string(a.Severity), a.Message)
		byEntity[&a.Entity] = e
	}
	entries := slice.Map(project.Order, func(e *model.Entity) entry { return byEntity[e] })
	connect(entries)
	return entries
}

// add appends a fact, unless its value is empty.
func (e *entry) add(name, value string) {
	if value != "" {
		e.Facts = append(e.Facts, fact{name, value})
	}
}

// when returns text if the condition holds, and "" if not.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func names(columns []*model.Column) string { return strings.Join(model.Names(columns), ", ") }
