package diff

import (
	"slices"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Derivation is a definition that differs from the snapshot's record of it.
type Derivation struct {
	schema.Derived
	Gained []tsql.Ident
	IsDue  bool // its values must be written again; otherwise only the record changes
}

func (a *Alteration) compareDerived() {
	for _, now := range a.New.Derived {
		i := slices.IndexFunc(a.Old.Derived, func(old schema.Derived) bool { return old.Name == now.Name })
		old := now // without a record, assume that nothing has changed
		if i >= 0 {
			old = a.Old.Derived[i]
		} else if now.StartsDue {
			old = schema.Derived{}
		}
		gained := slices.DeleteFunc(slices.Clone(now.Columns), func(name tsql.Ident) bool { return a.had(old.Columns, name) })
		isDue := len(gained) > 0 || old.Digest != now.Digest
		if isDue || i < 0 || len(old.Columns) != len(now.Columns) {
			a.Derivations = append(a.Derivations, Derivation{now, gained, isDue})
		}
	}
}

// had reports whether a column is among the old ones, under the name that it had then.
func (a *Alteration) had(old []tsql.Ident, name tsql.Ident) bool {
	if slices.Contains(a.Added, a.New.Column(name)) {
		return false
	}
	if i := slices.IndexFunc(a.Kept, func(p ColumnPair) bool { return p.New.Name == name }); i >= 0 {
		name = a.Kept[i].Old.Name
	}
	return slices.ContainsFunc(old, func(other tsql.Ident) bool { return fold(other) == fold(name) })
}

// Change describes what a migration does for the definition.
func (d Derivation) Change(t *schema.Table) Change {
	if !d.IsDue {
		return Change{Table: t.Name.Plain(), Text: "record the " + d.Name}
	}
	return Change{Table: t.Name.Plain(), Text: d.Action, Hazards: []Hazard{Rewrite}}
}
