package report

import (
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
)

// describeRules describes a table's rules. Those that concern a single column are listed under that column.
func describeRules(t *model.Table) (ofColumn map[*model.Column][]string, others []string) {
	ofColumn = map[*model.Column][]string{}
	for _, r := range rules.Of(t) {
		switch {
		case r.Summary == "":
		case r.IsOfColumn():
			ofColumn[r.Columns[0]] = append(ofColumn[r.Columns[0]], r.Description())
		default:
			others = append(others, r.Subject()+": "+r.Description())
		}
	}
	for _, c := range t.Columns {
		for _, note := range []string{
			when(c.Optional, "may be missing from a file"), when(c.Untracked, "a change adds no version"), when(c.Sensitive, "sensitive"),
		} {
			if note != "" {
				ofColumn[c] = append(ofColumn[c], note)
			}
		}
	}
	return ofColumn, others
}
