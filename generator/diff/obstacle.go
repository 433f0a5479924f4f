package diff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// obstacle explains what cannot be done in place.
func (a *Alteration) obstacle() error {
	if Transient(a.New) {
		return nil
	}
	if a.changesKey() {
		return keyObstacle(a.New)
	}
	if a.Old.Column("_VersionId") != nil && a.New.Column("_VersionId") == nil {
		return fmt.Errorf("%s: load.history cannot be removed, since the table has a row for each version of a key.\n"+
			"Declare a target under a new name for a table with one row per key, and then remove the old one", a.New.Owner)
	}
	var obstacles []error
	for _, name := range a.newlyMatched() {
		obstacles = append(obstacles, fmt.Errorf("%s: with key = [], a row is known by its tracked values. If %s became one of them, "+
			"a stored row that is delivered again would count twice.\nGive that column track_changes = false", a.New.Owner, string(name)))
	}
	for _, p := range a.Kept {
		if p.Old.Identity != p.New.Identity || !p.Retyping().Possible() {
			obstacles = append(obstacles, fmt.Errorf("%s: the stored values of %s in %s cannot be converted from %s to %s without guessing.\n"+
				"Add a column of the new type under a new name, and remove the old one when its history is no longer needed",
				a.New.Owner, p.New.Name, a.New.Name.Plain(), p.Old.Type, p.New.Type))
		}
	}
	return errors.Join(obstacles...)
}

// newlyMatched lists the columns that would from now on tell a delivered row from the stored one.
func (a *Alteration) newlyMatched() []tsql.Ident {
	if !a.New.MatchesOldRows {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.New.RowHash.Of), func(name tsql.Ident) bool { return a.had(a.Old.RowHash.Of, name) })
}

func keyObstacle(t *schema.Table) error {
	return fmt.Errorf("%s: the business key of %s changes, and the stored rows would no longer match their deliveries.\n"+
		"A key column may be renamed (with was), or widened, such as from int to bigint. "+
		"For another key, declare the table a second time under a new name,\n"+
		"load it, move its readers over, and then remove the old one", t.Owner, t.Name.Plain())
}

// changesKey reports whether a stored table's rows would get other key hashes.
func (a *Alteration) changesKey() bool {
	return a.New.Role == schema.Stored && !slices.EqualFunc(a.Old.Key, a.New.Key, a.sameKeyPart)
}

func (a *Alteration) sameKeyPart(old, part schema.KeyPart) bool {
	p, kept := a.pair(old.Column)
	return kept && p.New.Name == part.Column && p.Retyping().KeepsHash() &&
		(old.CaseSensitive == part.CaseSensitive || !p.New.Type.IsText())
}
