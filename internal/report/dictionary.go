package report

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// entry describes one source, target or vault table in the data dictionary.
type entry struct {
	*model.Entity
	Facts   []fact
	Columns []column
	Rules   []string
	Select  string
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
	tables, vault := tablesByEntity(project), vaultEntries(project.Vault)
	return slice.Map(project.Order, func(e *model.Entity) entry {
		if t := tables[e]; t != nil {
			return tableEntry(t)
		}
		return vault[e]
	})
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
