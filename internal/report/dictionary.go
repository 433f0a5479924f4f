package report

import (
	"slices"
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

// group is the tables of one kind in the index.
type group struct {
	Kind  model.Kind
	Names []string
}

// index lists the kinds in the order in which they first run, and their tables by name.
func index(project *model.Project) (groups []group) {
	for _, e := range project.Order {
		i := slices.IndexFunc(groups, func(g group) bool { return g.Kind == e.Kind })
		if i < 0 {
			i, groups = len(groups), append(groups, group{Kind: e.Kind})
		}
		groups[i].Names = append(groups[i].Names, e.Name)
	}
	for _, g := range groups {
		slices.SortFunc(g.Names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	}
	return groups
}
