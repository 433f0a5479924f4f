// Package diff compares two versions of a project: its stored tables, for a migration, and its declarations,
// for a reviewer.
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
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

// Hazards lists them all, the most serious first.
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
	return strings.Join(slice.Map(hazards, func(h Hazard) string { return string(h) }), ", ")
}
