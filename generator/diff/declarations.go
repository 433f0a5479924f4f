package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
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

// node is an entity with its items, or an item with its settings.
type node struct {
	name, was string
	items     []node
	settings  []model.Declaration
}

func (n *node) names() (name, was string) { return strings.ToLower(n.name), strings.ToLower(n.was) }

// tree groups declarations. An entity's own settings are its first item, which has no name.
func tree(declarations []model.Declaration) []node {
	var entities []node
	for _, d := range declarations {
		if len(entities) == 0 || entities[len(entities)-1].name != d.Entity {
			entities = append(entities, node{name: d.Entity, items: make([]node, 1)})
		}
		entity := &entities[len(entities)-1]
		item := &entity.items[0]
		if d.Item != "" {
			if entity.items[len(entity.items)-1].name != d.Item {
				entity.items = append(entity.items, node{name: d.Item})
			}
			item = &entity.items[len(entity.items)-1]
		}
		switch {
		case d.Key == "was" && d.Item == "":
			kind, _, _ := strings.Cut(d.Entity, ".")
			entity.was = kind + "." + d.Value
		case d.Key == "was":
			kind, _, _ := strings.Cut(d.Item, " ")
			item.was = kind + " " + d.Value
		case d.Key != "name" || d.Item == "":
			item.settings = append(item.settings, d)
		}
	}
	return entities
}

// pairs calls visit for each node of after with its origin, which may be nil, and then for each that only before has.
func pairs(before, after []node, visit func(old, now *node)) {
	kept := map[*node]bool{}
	for i, old := range match(before, after, (*node).names) {
		kept[old] = true
		visit(old, &after[i])
	}
	for i := range before {
		if !kept[&before[i]] {
			visit(&before[i], nil)
		}
	}
}

// Declarations compares two projects in their authors' terms.
func Declarations(before, after *model.Project) []Entity {
	var entities []Entity
	pairs(tree(before.Declarations()), tree(after.Declarations()), func(old, now *node) {
		switch {
		case now == nil:
			entities = append(entities, Entity{Name: old.name, Verb: Removed})
		case old == nil:
			entities = append(entities, Entity{Name: now.name, Verb: Added, Edits: edits(make([]node, 1), now.items)})
		case old.name != now.name:
			entities = append(entities, Entity{Name: now.name, Verb: Renamed, Was: old.name, Edits: edits(old.items, now.items)})
		default:
			if found := edits(old.items, now.items); len(found) > 0 {
				entities = append(entities, Entity{Name: now.name, Verb: Changed, Edits: found})
			}
		}
	})
	for i, e := range entities {
		entities[i].Rules = newRules(before, after, cmp.Or(e.Was, e.Name), e.Name)
	}
	return entities
}

func edits(before, after []node) (found []Edit) {
	var columnOrder []int
	pairs(before[1:], after[1:], func(old, now *node) {
		switch {
		case now == nil:
			found = append(found, Edit{Verb: Removed, Item: old.name, Before: summary(old)})
		case old == nil:
			found = append(found, Edit{Verb: Added, Item: now.name, After: summary(now)})
		default:
			if old.name != now.name {
				found = append(found, Edit{Verb: Renamed, Item: now.name, Before: old.name, After: now.name})
			}
			found = append(found, settingEdits(old, now)...)
			if strings.HasPrefix(now.name, "column ") {
				columnOrder = append(columnOrder, slices.IndexFunc(before, func(n node) bool { return n.name == old.name }))
			}
		}
	})
	if !slices.IsSorted(columnOrder) {
		found = append(found, Edit{Verb: Reordered, Item: "columns"})
	}
	return append(settingEdits(&before[0], &after[0]), found...)
}

func settingEdits(old, now *node) (found []Edit) {
	if slices.Equal(old.settings, now.settings) {
		return nil
	}
	gone := map[string]string{}
	for _, d := range old.settings {
		gone[d.Key] = d.Value
	}
	for _, d := range now.settings {
		if value, had := gone[d.Key]; !had {
			found = append(found, Edit{Added, now.name, d.Key, "", d.Value})
		} else if value != d.Value {
			found = append(found, Edit{Changed, now.name, d.Key, value, d.Value})
		}
		delete(gone, d.Key)
	}
	for _, d := range old.settings {
		if _, isGone := gone[d.Key]; isGone {
			found = append(found, Edit{Removed, now.name, d.Key, d.Value, ""})
		}
	}
	return found
}

func summary(item *node) string {
	return strings.Join(slice.Map(item.settings, func(d model.Declaration) string { return d.Key + " = " + d.Value }), ", ")
}
