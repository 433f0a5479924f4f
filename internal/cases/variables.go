package cases

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// CheckVariables fails if a deploy would refuse one of the Settings.
func (r *Runner) CheckVariables() error {
	_, _, err := r.setVariables("scratch")
	return err
}

// setVariables returns the deploy script. A variable without a setting gets the scratch database's name.
func (r *Runner) setVariables(database string) (deploy string, values tsql.Values, err error) {
	settings, values := slices.Clone(r.Settings), tsql.Values{}
	for _, variable := range r.Project.Variables {
		for _, setting := range r.Settings {
			if name, value, _ := strings.Cut(setting, "="); strings.EqualFold(name, string(variable)) {
				values[variable] = value
			}
		}
		if _, isSet := values[variable]; !isSet {
			settings, values[variable] = append(settings, string(variable)+"="+database), database
		}
	}
	deploy, err = script.SetVariables(r.Script, settings)
	return deploy, values, err
}

func (t *caseRun) expandPath(name tsql.Path) tsql.Path {
	return slice.Map(name, func(part tsql.Ident) tsql.Ident { return tsql.Ident(t.values.Expand(string(part))) })
}
