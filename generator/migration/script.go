package migration

import (
	"errors"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// draft is a migration script that is being written. It keeps the first error.
type draft struct {
	set      *templates.Set
	plan     *diff.Plan
	batches  []string
	comments string // for the next batch
	err      error
}

// writeScript turns a plan into a script.
func writeScript(set *templates.Set, m script.Migration, plan *diff.Plan, changes []diff.Change) (string, error) {
	d := &draft{set: set, plan: plan}
	d.comment("Migration " + m.Title() + ", written by etlgen. deploy.sql runs it, once. It is checksummed: do not edit it.")
	if m.Number > 1 {
		d.comment("")
		d.commentOn(changes)
	}
	d.comments += "\n"
	d.refusePending()
	d.createSchemas()
	added := slices.Clone(plan.Added)
	i := slices.IndexFunc(added, func(t *schema.Table) bool { return t.Role == schema.System && t.Name.Name == "Rejection" })
	isUpgrade := i >= 0 && len(plan.Before) > 0
	if isUpgrade {
		d.create(added[i : i+1])
		d.takeOverRejections()
		added = slices.Delete(added, i, i+1)
	}
	for _, t := range plan.Dropped {
		if !t.IsUsers {
			d.add("migration/drop_table", t)
		}
	}
	d.renameTables()
	d.alterTables()
	d.create(added)
	d.renameOwners(m.Number)
	d.derive()
	d.resetReaders()
	if isUpgrade {
		d.add("migration/take_over_times", nil)
	}
	if len(d.batches) == 0 {
		d.batch("PRINT N'This migration changes no table.';")
	}
	return strings.Join(d.batches, "\nGO\n\n") + "\nGO\n", d.err
}

func (d *draft) create(tables []*schema.Table) {
	creates, err := script.CreateTables(d.set, tables)
	d.err = errors.Join(d.err, err)
	for _, create := range creates {
		d.batch(create)
	}
}

// derive writes again the stored values whose definition has changed.
func (d *draft) derive() {
	for _, a := range d.plan.Altered {
		for _, derivation := range a.Derivations {
			if derivation.IsDue {
				d.comment(derivation.Change(a.New).String())
				d.add(derivation.Template, derivation)
			}
		}
	}
}

func (d *draft) comment(text string) {
	d.comments += strings.TrimSpace("-- "+tsql.Comment(text).String()) + "\n"
}

func (d *draft) commentOn(changes []diff.Change) {
	for _, change := range changes {
		d.comment(change.String())
	}
}

// add renders a template and appends its batches. It may have none.
func (d *draft) add(template string, data any) {
	for _, batch := range script.Batches(string(tsql.Wrap(d.render(template, data)))) {
		d.batch(tsql.SQL(batch))
	}
}

func (d *draft) batch(statements ...tsql.SQL) {
	if len(statements) > 0 {
		d.batches = append(d.batches, d.comments+script.Normal(tsql.Join(statements, "\n")))
		d.comments = ""
	}
}

func (d *draft) render(name string, data any) tsql.SQL {
	sql, err := d.set.Render(name, data)
	if d.err == nil {
		d.err = err
	}
	return tsql.SQL(script.Normal(sql))
}

func (d *draft) createSchemas() {
	known := (&schema.Database{Tables: d.plan.Before}).Schemas()
	var statements []tsql.SQL
	for _, name := range (&schema.Database{Tables: d.plan.After}).Schemas() {
		if !slices.Contains(known, name) {
			statements = append(statements, d.render("ensure_schema", name))
		}
	}
	d.batch(statements...)
}
