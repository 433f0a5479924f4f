package report

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// group is the tables of one kind in the index.
type group struct {
	Kind  model.Kind
	Names []string
}

// index lists the kinds in the order in which they first run, and their tables by name.
func index(project *model.Project) (groups []group) {
	for _, e := range project.Order {
		i := slices.IndexFunc(groups, func(g group) bool { return g.Kind == e.Kind })
		if i < 0 {
			i, groups = len(groups), append(groups, group{Kind: e.Kind})
		}
		groups[i].Names = append(groups[i].Names, e.Name)
	}
	for _, g := range groups {
		slices.SortFunc(g.Names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	}
	return groups
}
