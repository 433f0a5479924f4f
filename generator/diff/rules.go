package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/slice"
)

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
