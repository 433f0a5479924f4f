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

func fold(name tsql.Ident) string { return strings.ToLower(string(name)) }

// match finds, for each element of after, its counterpart in before, or nil. A `was` applies only once: if before
// already has the new name with the same `was`, the rename is done and the old name may be used for something else.
func match[T any](before, after []T, names func(*T) (name, was string)) []*T {
	byName := make(map[string]*T, len(before))
	for i := range before {
		name, _ := names(&before[i])
		byName[name] = &before[i]
	}
	origins := make([]*T, len(after))
	taken := map[*T]bool{}
	for i := range after {
		name, was := names(&after[i])
		if namesake := byName[name]; namesake != nil {
			if _, recorded := names(namesake); recorded == was {
				continue
			}
		}
		if old := byName[was]; old != nil && !taken[old] {
			origins[i], taken[old] = old, true
		}
	}
	for i := range after {
		if name, _ := names(&after[i]); origins[i] == nil && !taken[byName[name]] {
			origins[i] = byName[name]
		}
	}
	return origins
}
