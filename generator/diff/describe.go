package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
)

// Changes describes the alteration. It is empty if the table stays as it is.
func (a *Alteration) Changes() []Change {
	d := description{Alteration: a}
	if a.Old.Name != a.New.Name {
		d.add("rename the table from " + a.Old.Name.Plain())
	}
	if a.DropsVersions() {
		d.add("keep one version of each key (scd1) and delete all others", DataLoss)
	} else if a.Old.IsSCD1 != a.New.IsSCD1 {
		d.add("keep every version from now on (scd2)")
	}
	for _, c := range a.Dropped {
		d.dropped(c)
	}
	for _, p := range a.Kept {
		d.kept(p)
	}
	for _, c := range a.Added {
		d.add(fmt.Sprintf("add column %s %s", string(c.Name), c.Type), when(c.NotNull && c.Default == "" && !c.Identity, MayFail))
	}
	if a.Old.Storage != a.New.Storage {
		d.add(fmt.Sprintf("change from %s to %s; this rebuilds the table and its indexes, locks it until the deploy ends, "+
			"and needs free space and log for a second copy", a.Old.Storage, a.New.Storage), Rewrite)
	}
	d.indexes()
	if a.changesKey() {
		d.add("change the business key")
	}
	for _, derivation := range a.Derivations {
		if derivation.IsDue || len(d.changes) == 0 {
			d.changes = append(d.changes, derivation.Change(a.New))
		}
	}
	return d.changes
}

type description struct {
	*Alteration
	changes []Change
}

func when(condition bool, hazard Hazard) Hazard {
	if condition {
		return hazard
	}
	return ""
}

func (d *description) add(text string, hazards ...Hazard) {
	change := Change{Table: d.New.Name.Plain(), Text: text}
	for _, hazard := range hazards {
		if hazard != "" && !Transient(d.New) {
			change.Hazards = append(change.Hazards, hazard)
		}
	}
	d.changes = append(d.changes, change)
}

func (d *description) dropped(c *schema.Column) {
	d.add("drop column "+string(c.Name), when(d.New.HoldsData() && c.Name[0] != '_', DataLoss), when(hashed(d.Old, c), Rehash))
	if d.copied.renamesElsewhere(c.Name, c.Name) {
		p, _ := d.copied.pair(c.Name)
		d.changes[len(d.changes)-1].Hint = fmt.Sprintf("its source has renamed it; to keep these values, list %q in its columns",
			string(p.New.Name))
		return
	}
	if !d.New.HoldsData() || c.Name[0] == '_' {
		return
	}
	var candidates []string
	for _, added := range d.Added {
		if added.Type == c.Type {
			candidates = append(candidates, string(added.Name))
		}
	}
	if len(candidates) > 0 {
		d.changes[len(d.changes)-1].Hint = fmt.Sprintf("if %s is its new name, add was = %q to that column", strings.Join(candidates, " or "),
			string(c.Name))
	}
}

func (d *description) kept(p ColumnPair) {
	name, retyping := string(p.New.Name), p.Retyping()
	wasHashed, isHashed := hashed(d.Old, p.Old), hashed(d.New, p.New)
	if p.Renamed() {
		d.add(fmt.Sprintf("rename column %s to %s", string(p.Old.Name), name), when(isHashed && fold(p.Old.Name) != fold(p.New.Name), Rehash))
	}
	if p.Old.Type != p.New.Type {
		d.add(fmt.Sprintf("%s column %s from %s to %s", retyping.Verb(), name, p.Old.Type, p.New.Type),
			when(!retyping.Lossless(), MayFail), when(isHashed && !retyping.KeepsHash(), Rehash), when(!retyping.InPlace(), Rewrite))
	}
	switch {
	case p.New.NotNull && !p.Old.NotNull:
		d.add("forbid NULL in column "+name, MayFail, Rewrite)
	case p.Old.NotNull && !p.New.NotNull:
		d.add("allow NULL in column " + name)
	}
	if p.Old.Default != p.New.Default || p.Old.Identity != p.New.Identity {
		d.add("change the default of column " + name)
	}
	if p.Old.Values != p.New.Values {
		d.add("limit the values of column " + name)
	}
	switch {
	case Transient(d.New):
	case isHashed && !wasHashed:
		d.add("track changes of column "+name, Rehash)
	case wasHashed && !isHashed:
		d.add("stop tracking changes of column "+name, Rehash)
	}
}

func (d *description) indexes() {
	among := func(indexes []schema.Index, index schema.Index) bool {
		return slices.ContainsFunc(indexes, func(other schema.Index) bool { return d.New.IndexName(other) == d.New.IndexName(index) })
	}
	for _, index := range d.DroppedIndexes {
		if !among(d.AddedIndexes, index) {
			d.add("drop index "+string(d.Old.IndexName(index)), when(index.Clustered, Rewrite))
		}
	}
	for _, index := range d.AddedIndexes {
		if name := string(d.New.IndexName(index)); among(d.DroppedIndexes, index) {
			d.add("rebuild index "+name, Rewrite)
		} else {
			d.add("add index "+name, when(index.Unique || index.Primary, MayFail), Rewrite)
		}
	}
}
