package layers

import (
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// FilterFaults are true where a column that the filter names did not get its value.
func (y *typing) FilterFaults() []tsql.SQL { return y.filterRules("", rules.Typing) }

// FilterViolations are true where such a column of the row s has a value that is not allowed.
func (y *typing) FilterViolations() []tsql.SQL { return y.filterRules("s", rules.Value) }

// FilterBlanks are true where a required column that the filter names is blank.
func (y *typing) FilterBlanks() []tsql.SQL { return y.filterRules("", rules.Required) }

func (y *typing) filterRules(alias string, kind rules.Kind) (broken []tsql.SQL) {
	for _, r := range y.rules {
		if r.Kind == kind && r.Severity == model.Error && usersql.Mentions(y.Filter, r.Columns[0].Name) {
			broken = append(broken, r.Where(rules.Row{Alias: alias}))
		}
	}
	return broken
}
