package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/slice"
)

// Verb says what happened to an entity, an item or a setting.
type Verb string

// The verbs.
const (
	Added     Verb = "added"
	Removed   Verb = "removed"
	Renamed   Verb = "renamed"
	Changed   Verb = "changed"
	Reordered Verb = "reordered"
)

// Entity is what happened to a source, target, lookup or part of the vault.
type Entity struct {
	Name   string   `json:"name"`
	Verb   Verb     `json:"change"`
	Was    string   `json:"was,omitempty"`
	Edits  []Edit   `json:"edits,omitempty"`
	Rules  []string `json:"rules,omitempty"`  // the new and changed rules that reject rows
	Tables []Change `json:"tables,omitempty"` // what that does to its tables, where it carries a hazard
}

// Edit is one difference in an entity's declaration: of a whole item, such as a column or a check, or of one key.
type Edit struct {
	Verb   Verb   `json:"change"`
	Item   string `json:"item,omitempty"`
	Key    string `json:"key,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// pairs calls visit for each declaration of after with its origin, which may be nil, and then for each that only before has.
func pairs(before, after []model.Declaration, visit func(old, now *model.Declaration)) {
	origins := match(before, after, func(d *model.Declaration) (string, string) { return strings.ToLower(d.Name), strings.ToLower(d.Was) })
	for i, old := range origins {
		visit(old, &after[i])
	}
	for i := range before {
		if !slices.Contains(origins, &before[i]) {
			visit(&before[i], nil)
		}
	}
}

// declarations compares two projects in their authors' terms.
func declarations(before, after *model.Project) []Entity {
	entities := []Entity{}
	pairs(before.Declarations(), after.Declarations(), func(old, now *model.Declaration) {
		switch {
		case now == nil:
			entities = append(entities, Entity{Name: old.Name, Verb: Removed})
		case old == nil:
			entities = append(entities, Entity{Name: now.Name, Verb: Added, Edits: edits(&model.Declaration{}, now)})
		case old.Name != now.Name:
			entities = append(entities, Entity{Name: now.Name, Verb: Renamed, Was: old.Name, Edits: edits(old, now)})
		default:
			if found := edits(old, now); len(found) > 0 {
				entities = append(entities, Entity{Name: now.Name, Verb: Changed, Edits: found})
			}
		}
	})
	for i, e := range entities {
		entities[i].Rules = newRules(before, after, cmp.Or(e.Was, e.Name), e.Name)
	}
	return entities
}

func edits(before, after *model.Declaration) []Edit {
	found := settingEdits("", before.Settings, after.Settings)
	var columnOrder []int
	pairs(before.Items, after.Items, func(old, now *model.Declaration) {
		switch {
		case now == nil:
			found = append(found, Edit{Verb: Removed, Item: old.Name, Before: summary(old)})
		case old == nil:
			found = append(found, Edit{Verb: Added, Item: now.Name, After: summary(now)})
		default:
			if old.Name != now.Name {
				found = append(found, Edit{Verb: Renamed, Item: now.Name, Before: old.Name, After: now.Name})
			}
			found = append(found, settingEdits(now.Name, old.Settings, now.Settings)...)
			if strings.HasPrefix(now.Name, "column ") {
				columnOrder = append(columnOrder, slices.IndexFunc(before.Items, func(d model.Declaration) bool { return d.Name == old.Name }))
			}
		}
	})
	if !slices.IsSorted(columnOrder) {
		found = append(found, Edit{Verb: Reordered, Item: "columns"})
	}
	return found
}

func settingEdits(item string, before, after []model.Setting) (found []Edit) {
	gone := map[string]string{}
	for _, s := range before {
		gone[s.Key] = s.Value
	}
	for _, s := range after {
		if value, had := gone[s.Key]; !had {
			found = append(found, Edit{Added, item, s.Key, "", s.Value})
		} else if value != s.Value {
			found = append(found, Edit{Changed, item, s.Key, value, s.Value})
		}
		delete(gone, s.Key)
	}
	for _, s := range before {
		if _, isGone := gone[s.Key]; isGone {
			found = append(found, Edit{Removed, item, s.Key, s.Value, ""})
		}
	}
	return found
}

func summary(item *model.Declaration) string {
	return strings.Join(slice.Map(item.Settings, func(s model.Setting) string { return s.Key + " = " + s.Value }), ", ")
}

// newRules lists the rules by which a table may reject rows that passed before. They need no key of their own in the
// metadata: a narrower type or a changed default gives one too.
func newRules(before, after *model.Project, oldID, id string) (found []string) {
	old, now := tableByID(before, oldID), tableByID(after, id)
	if old == nil || now == nil {
		return nil
	}
	known := map[string]bool{}
	for _, r := range rules.Of(old) {
		known[ruleKey(r, model.Names(r.Columns))] = true
	}
	for _, r := range rules.Of(now) {
		formerNames := model.Names(r.Columns)
		for i, c := range r.Columns {
			if old.Column(c.Name) == nil {
				formerNames[i] = cmp.Or(c.Was, c.Name)
			}
		}
		name := r.Name
		if r.Kind != rules.User {
			name += " of " + r.Subject()
		}
		if r.Severity == model.Error && !known[ruleKey(r, formerNames)] && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return found
}

func ruleKey(r rules.Rule, columns []string) string {
	return strings.Join(append([]string{r.Name, r.Message, r.Description()}, columns...), "\x00")
}

func tableByID(project *model.Project, id string) *model.Table {
	return slice.Find(project.Tables, func(t *model.Table) bool { return t.ID() == id })
}
