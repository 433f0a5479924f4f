package diff

import (
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// Dependants warns of each piece of the user's SQL that still names a column which the plan renames or drops.
// It only compares names. The deploy finds the real errors, since it has the server resolve all of that SQL.
func (p *Plan) Dependants(project *model.Project) []string {
	var warnings []string
	for _, a := range p.Altered {
		if a.New.Role != schema.Stored {
			continue
		}
		for _, c := range a.Old.Columns {
			if pair, kept := a.pair(c.Name); kept && fold(pair.New.Name) == fold(c.Name) {
				continue
			}
			for _, piece := range piecesNaming(project, a.New.Owner, string(c.Name)) {
				warning := fmt.Sprintf("%s names %s, a column of %s that is renamed or dropped.", piece, string(c.Name), a.New.Owner)
				if !slices.Contains(warnings, warning) {
					warnings = append(warnings, warning)
				}
			}
		}
	}
	return warnings
}

func piecesNaming(project *model.Project, owner, column string) (pieces []string) {
	for _, t := range project.Tables {
		reads := slices.ContainsFunc(t.DependsOn, func(e *model.Entity) bool { return e.ID() == owner })
		note := func(applies bool, sql tsql.SQL, piece string) {
			if applies && (usersql.Mentions(sql, column) || usersql.Mentions(sql, column+model.DeliveredSuffix)) {
				pieces = append(pieces, piece+" of "+t.ID())
			}
		}
		query := t.Target.Query()
		if usersql.SelectsAll(query) {
			query += "\n" + tsql.SQL(tsql.Path(t.Selected()).String())
		}
		note(reads, query, "The SELECT")
		note(reads || t.ID() == owner, t.Filter, "The filter")
		for _, check := range t.Checks {
			note(reads || t.ID() == owner, check.Where, "The check "+check.Name)
		}
		for _, c := range t.Columns {
			note(t.ID() == owner, c.Prepare, "The prepare in "+c.Name)
			if r := c.Resolve; r != nil && r.Owner != nil {
				note(r.Owner.ID() == owner, r.Filter+"\n"+tsql.SQL(tsql.Path(r.Match).String()+" "+r.Take.String()), "The column "+c.Name)
			}
		}
	}
	return pieces
}
