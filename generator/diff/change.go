// Package diff compares two versions of a project: its stored tables, for a migration, and its declarations,
// for a reviewer.
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Hazard is a risk of a change that a reviewer should know.
type Hazard string

// The hazards.
const (
	DataLoss Hazard = "data-loss" // stored values are gone for good
	Rewrite  Hazard = "rewrite"   // every row is read or written while the table is locked
	Rehash   Hazard = "rehash"    // the row hash of every version is computed again
	MayFail  Hazard = "may-fail"  // the deploy stops if the stored values do not fit
)

// Hazards lists them all, the gravest first.
var Hazards = []Hazard{DataLoss, MayFail, Rehash, Rewrite}

// Change is one thing that a migration does to a table.
type Change struct {
	Entity  string   `json:"entity,omitempty"`
	Table   string   `json:"table"`
	Text    string   `json:"change"`
	Hazards []Hazard `json:"hazards,omitempty"`
	Hint    string   `json:"-"` // what the user may have meant instead
}

func (c Change) String() string {
	if len(c.Hazards) == 0 {
		return c.Table + ": " + c.Text
	}
	return fmt.Sprintf("%s: %s [%s]", c.Table, c.Text, hazardList(c.Hazards))
}

// Has reports whether the change carries a hazard.
func (c Change) Has(hazard Hazard) bool { return slices.Contains(c.Hazards, hazard) }

func hazardList(hazards []Hazard) string {
	words := make([]string, len(hazards))
	for i, hazard := range hazards {
		words[i] = string(hazard)
	}
	return strings.Join(words, ", ")
}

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
	var entries []entry
	for _, t := range p.Dropped {
		entries = append(entries, entry{t, p.drop(t)})
	}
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
	if Transient(t) {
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

func fold(name tsql.Ident) string { return strings.ToLower(string(name)) }
