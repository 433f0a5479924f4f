package diff

import (
	"errors"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Tables plans the migration from before to after. It fails for a change that cannot be made in place.
func Tables(before, after []schema.Table) (*Plan, error) {
	plan := &Plan{Before: before, After: after}
	origins := match(before, after, func(t *schema.Table) (name, was string) {
		// A table of the same name under another role is another table.
		prefix := string(t.Role) + " " + string(t.Name.Schema) + "."
		if t.Was != "" {
			was = prefix + fold(t.Was)
		}
		name = prefix + fold(t.Name.Name)
		if t.Role == schema.Rejected { // before format 3, the table had the name of today's view
			return strings.TrimSuffix(name, "text"), strings.TrimSuffix(was, "text")
		}
		return name, was
	})
	kept := map[*schema.Table]bool{}
	var obstacles []error
	owners := map[string]string{} // the new name of each entity that stays
	for i, old := range origins {
		if old != nil {
			owners[old.Owner] = after[i].Owner
		}
	}
	altered := map[tsql.Object]*Alteration{} // a history comes before the satellites that copy it
	for i, old := range origins {
		t := &after[i]
		if old == nil || old.Name == t.Name && !strings.EqualFold(old.Owner, t.Owner) && !strings.EqualFold(old.Owner, t.OwnerWas) {
			plan.Added = append(plan.Added, t)
			continue
		}
		kept[old] = true
		if len(old.Parents) > 0 && !slices.EqualFunc(old.Parents, t.Parents, func(was, is string) bool { return owners[was] == is }) {
			obstacles = append(obstacles, keyObstacle(t))
		}
		if alteration := alter(old, t, altered[t.Copies]); len(alteration.Changes()) > 0 {
			altered[t.Name] = alteration
			plan.Altered = append(plan.Altered, alteration)
			obstacles = append(obstacles, alteration.obstacle())
		}
	}
	for i := range before {
		if !kept[&before[i]] {
			plan.Dropped = append(plan.Dropped, &before[i])
		}
	}
	return plan, errors.Join(obstacles...)
}
