package migration

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// Writer turns a plan into a script.
type Writer struct {
	Templates *templates.Set
}

// draft is a script in the making. It keeps the first error.
type draft struct {
	Writer
	plan    *diff.Plan
	batches []string
	remarks string // for the next batch
	err     error
}

func (w Writer) script(m script.Migration, plan *diff.Plan, changes []diff.Change) (string, error) {
	d := &draft{Writer: w, plan: plan}
	d.remark("Migration " + m.Title() + ", written by etlgen. deploy.sql runs it, once. It is checksummed: do not edit it.")
	if m.Number > 1 {
		d.remark("")
		d.remarkOn(changes)
	}
	d.remarks += "\n"
	d.refusePending()
	d.createSchemas()
	for _, t := range plan.Dropped {
		if !diff.Transient(t) {
			d.remark("[" + string(diff.DataLoss) + "]")
		}
		d.batch(tsql.F("DROP TABLE %s;", t.Name))
	}
	d.renameTables()
	d.alterTables()
	for _, t := range plan.Added {
		create, err := script.CreateTable(w.Templates, t)
		d.err = errors.Join(d.err, err)
		d.batch(create)
	}
	d.followOwners(m)
	d.backfill()
	d.forgetStaged()
	if len(d.batches) == 0 {
		d.batch("PRINT N'This migration changes no table.';")
	}
	return strings.Join(d.batches, "\nGO\n\n") + "\nGO\n", d.err
}

func (d *draft) backfill() {
	for _, a := range d.plan.Altered {
		fill := a.New.Backfill
		if slices.ContainsFunc(a.Added, func(c *schema.Column) bool { return c.Name == fill.Column }) {
			d.batch(d.render(fill.Template, fill.Data))
		}
	}
}

func (d *draft) remark(text string) {
	d.remarks += strings.TrimSpace("-- "+tsql.Comment(text).String()) + "\n"
}

func (d *draft) remarkOn(changes []diff.Change) {
	for _, change := range changes {
		d.remark(change.String())
	}
}

func (d *draft) batch(statements ...tsql.SQL) {
	if len(statements) > 0 {
		d.batches = append(d.batches, d.remarks+script.Normal(tsql.Join(statements, "\n")))
		d.remarks = ""
	}
}

func (d *draft) render(name string, data any) tsql.SQL {
	sql, err := d.Templates.Render(name, data)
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
			statements = append(statements, script.EnsureSchema(name))
		}
	}
	d.batch(statements...)
}

// rename is one call of sp_rename.
type rename struct{ from, to tsql.Ident }

// inOrder routes renames through passing names when one takes the name that another, or itself, gives up.
func inOrder(renames []rename) []rename {
	var first, second []rename
	for i, r := range renames {
		wanted := slices.ContainsFunc(renames, func(other rename) bool { return strings.EqualFold(string(other.to), string(r.from)) })
		if wanted {
			passing := tsql.Ident(fmt.Sprintf("_Renaming%d", i+1))
			first, r.from = append(first, rename{r.from, passing}), passing
		}
		second = append(second, r)
	}
	return append(first, second...)
}

func (d *draft) renameTables() {
	for _, name := range (&schema.Database{Tables: d.plan.After}).Schemas() {
		var renames []rename
		tables := map[tsql.Ident]schema.Table{}
		for _, a := range d.plan.Altered {
			if a.Old.Name.Schema == name && a.Old.Name != a.New.Name {
				renames = append(renames, rename{a.Old.Name.Name, a.New.Name.Name})
				tables[a.Old.Name.Name] = *a.Old
			}
		}
		for _, r := range inOrder(renames) {
			old := tables[r.from]
			renamed := old
			renamed.Name.Name = r.to
			tables[r.to] = renamed
			d.renameTable(&old, &renamed)
		}
	}
}

// renameTable also renames the indexes and constraints, whose names must not stand in the way of a later table.
func (d *draft) renameTable(old, t *schema.Table) {
	data := struct {
		Rename                       tsql.SQL
		RenameParts, Drops, Restores []tsql.SQL
	}{Rename: spRename(old.Name.String(), t.Name.Name, "OBJECT")}
	for _, index := range old.Indexes {
		data.RenameParts = append(data.RenameParts, spRename(t.Name.String()+"."+old.IndexName(index).String(), t.IndexName(index), "INDEX"))
		data.Drops = append(data.Drops, dropIndex(old, index))
		data.Restores = append(data.Restores, script.CreateIndex(t, index))
	}
	for _, c := range old.Columns {
		if c.Default != "" {
			data.RenameParts = append(data.RenameParts, renameDefault(old, c.Name, t.DefaultName(c.Name)))
		}
	}
	if len(data.RenameParts) == 0 {
		d.batch(data.Rename)
	} else {
		d.batch(d.render("migration_rename", data))
	}
}

func spRename(quotedName string, to tsql.Ident, kind string) tsql.SQL {
	return exec("sp_rename", tsql.Text(quotedName), tsql.Text(to), tsql.Text(kind))
}

// exec calls a procedure. An argument cannot be an expression, as the text of a name with a line break is.
func exec(procedure string, arguments ...tsql.Text) tsql.SQL {
	literals := make([]tsql.SQL, len(arguments))
	for i, argument := range arguments {
		literals[i] = tsql.SQL("N'" + strings.ReplaceAll(string(argument), "'", "''") + "'")
	}
	return tsql.F("EXEC %s %s;", procedure, tsql.Join(literals, ", "))
}

func renameDefault(t *schema.Table, column, to tsql.Ident) tsql.SQL {
	constraint := tsql.Object{Schema: t.Name.Schema, Name: t.DefaultName(column)}
	return tsql.F("IF OBJECT_ID(%s) IS NOT NULL %s", constraint.Text(), spRename(constraint.String(), to, "OBJECT"))
}

func dropDefault(t *schema.Table, column tsql.Ident) tsql.SQL {
	constraint := tsql.Object{Schema: t.Name.Schema, Name: t.DefaultName(column)}
	return tsql.F("IF OBJECT_ID(%s) IS NOT NULL ALTER TABLE %s DROP CONSTRAINT %s;", constraint.Text(), t.Name, constraint.Name)
}

func dropIndex(t *schema.Table, index schema.Index) tsql.SQL {
	if index.Primary {
		return tsql.F("ALTER TABLE %s DROP CONSTRAINT %s;", t.Name, t.IndexName(index))
	}
	return tsql.F("DROP INDEX %s ON %s;", t.IndexName(index), t.Name)
}
