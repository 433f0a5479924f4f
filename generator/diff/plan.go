package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
)

// Plan lists the steps that turn one set of tables into another.
type Plan struct {
	Dropped, Added []*schema.Table
	Altered        []*Alteration
	Before, After  []schema.Table
}

// Empty reports whether the tables are the same.
func (p *Plan) Empty() bool { return len(p.Dropped)+len(p.Added)+len(p.Altered) == 0 }

// Changes describes the plan. It leaves out changes to landing, work and rejected tables that only mirror a stored table's.
func (p *Plan) Changes() []Change {
	type entry struct {
		table  *schema.Table
		change Change
	}
	entries := slice.Map(p.Dropped, func(t *schema.Table) entry { return entry{t, p.drop(t)} })
	for _, a := range p.Altered {
		for _, change := range a.Changes() {
			entries = append(entries, entry{a.New, change})
		}
	}
	for _, t := range p.Added {
		entries = append(entries, entry{t, Change{Table: t.Name.Plain(), Text: "add the table"}})
	}
	told := map[string]bool{}
	for _, e := range entries {
		told[e.table.Owner] = told[e.table.Owner] || e.table.Role == schema.Stored
	}
	var changes []Change
	for _, e := range entries {
		if e.table.Role == schema.Stored || e.table.Role == schema.System || !told[e.table.Owner] {
			e.change.Entity = e.table.Owner
			changes = append(changes, e.change)
		}
	}
	return changes
}

func (p *Plan) drop(t *schema.Table) Change {
	change := Change{Table: t.Name.Plain(), Text: "drop the table"}
	if t.IsUsers {
		change.Text = "leave the table as it is; it is yours from now on"
	}
	if !t.HoldsData() || t.IsUsers {
		return change
	}
	change.Hazards = []Hazard{DataLoss}
	for _, added := range p.Added {
		if added.Role == t.Role && added.Name.Schema == t.Name.Schema && sameColumns(t, added) {
			_, name, _ := strings.Cut(t.Owner, ".")
			change.Hint = fmt.Sprintf("if %s is its new name, add was = %q there", added.Owner, name)
		}
	}
	return change
}

func sameColumns(a, b *schema.Table) bool {
	return !slices.ContainsFunc(a.Columns, func(c schema.Column) bool { return b.Column(c.Name) == nil })
}

// Transient reports whether a table may be emptied while no delivery is pending.
func Transient(t *schema.Table) bool { return t.Role == schema.Work || t.Role == schema.Landing }
