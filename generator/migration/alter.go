package migration

import (
	"slices"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
)

// rawHash is the column in which skip_unchanged remembers a row's delivered text.
const rawHash tsql.Ident = "_RawHash"

// disturbs reports whether indexes and defaults must make way for the column's change.
func disturbs(p diff.ColumnPair) bool { return p.Redefined() && !p.InPlace() }

func (d *draft) alterTables() {
	setAside := slices.ContainsFunc(d.plan.Altered, func(a *diff.Alteration) bool { return slices.ContainsFunc(a.Kept, disturbs) })
	if setAside {
		for _, batch := range script.Batches(string(d.render("migration/set_aside", nil))) {
			d.batch(tsql.SQL(batch))
		}
	}
	for _, a := range d.plan.Altered {
		d.alterTable(a)
	}
	if d.remarks = ""; setAside {
		d.batch(d.render("migration_restore", nil))
	}
}

// alterTable changes a table that already has its new name. A statement that uses a new or renamed column
// needs a batch of its own.
func (d *draft) alterTable(a *diff.Alteration) {
	before := d.remarks
	d.remarkOn(a.Changes())
	batches := len(d.batches)
	d.batch(removals(a)...)
	d.batch(columnRenames(a)...)
	for _, p := range a.Kept {
		if p.Redefined() {
			d.redefine(a.New, p)
		}
	}
	d.batch(additions(a)...)
	d.batch(hashUpdate(a)...)
	var indexes []tsql.SQL
	for _, index := range a.AddedIndexes {
		indexes = append(indexes, script.CreateIndex(a.New, index))
	}
	d.batch(indexes...)
	if len(d.batches) == batches {
		d.remarks = before
	}
}

func removals(a *diff.Alteration) (statements []tsql.SQL) {
	t := a.New
	if emptied(a) {
		statements = append(statements, tsql.F("TRUNCATE TABLE %s;", t.Name))
	}
	if a.DropsVersions() {
		statements = append(statements, tsql.F("DELETE FROM %s WHERE [_ValidTill] IS NOT NULL;", t.Name))
	}
	for _, index := range a.DroppedIndexes {
		statements = append(statements, dropIndex(t, index))
	}
	for _, p := range a.Kept {
		if p.Old.Default != "" && p.Old.Default != p.New.Default {
			statements = append(statements, dropDefault(t, p.Old.Name))
		}
	}
	for _, c := range a.Dropped {
		if c.Default != "" {
			statements = append(statements, dropDefault(t, c.Name))
		}
		statements = append(statements, tsql.F("ALTER TABLE %s DROP COLUMN %s;", t.Name, c.Name))
	}
	return statements
}

// emptied reports whether the rows of a transient table would stand in the way of its change.
func emptied(a *diff.Alteration) bool {
	return diff.Transient(a.New) && (len(a.AddedIndexes) > 0 || slices.ContainsFunc(a.Kept, diff.ColumnPair.Redefined) ||
		slices.ContainsFunc(a.Added, func(c *schema.Column) bool { return c.NotNull }))
}

func columnRenames(a *diff.Alteration) (statements []tsql.SQL) {
	var renames []rename
	for _, p := range a.Kept {
		if !p.Renamed() {
			continue
		}
		renames = append(renames, rename{p.Old.Name, p.New.Name})
		if p.Old.Default != "" {
			statements = append(statements, renameDefault(a.New, p.Old.Name, a.New.DefaultName(p.New.Name)))
		}
	}
	for _, r := range inOrder(renames) {
		statements = append(statements, spRename(a.New.Name.String()+"."+r.from.String(), r.to, "COLUMN"))
	}
	return statements
}

func additions(a *diff.Alteration) (statements []tsql.SQL) {
	t := a.New
	for _, c := range a.Added {
		statements = append(statements, tsql.F("ALTER TABLE %s ADD %s;", t.Name, script.ColumnDefinition(t, *c)))
	}
	for _, p := range a.Kept {
		if p.New.Default != "" && p.Old.Default != p.New.Default {
			statements = append(statements, tsql.F("ALTER TABLE %s ADD CONSTRAINT %s DEFAULT (%s) FOR %s;", t.Name, t.DefaultName(p.New.Name), p.New.Default, p.New.Name))
		}
	}
	return statements
}

// hashUpdate gives every version the row hash that its values would get today, so that they do not look changed.
func hashUpdate(a *diff.Alteration) []tsql.SQL {
	t := a.New
	cached := t.Role == schema.Stored && t.Column(rawHash) != nil && a.Old.Column(rawHash) != nil
	if !a.Rehash {
		if cached && (len(a.Dropped) > 0 || slices.ContainsFunc(a.Kept, diff.ColumnPair.Redefined)) {
			return []tsql.SQL{tsql.F("UPDATE %s SET %s = NULL WHERE %[2]s IS NOT NULL;", t.Name, rawHash)}
		}
		return nil
	}
	fields := make([]tsql.Field, len(t.RowHash.Of))
	for i, name := range t.RowHash.Of {
		fields[i] = tsql.Field{Name: string(name), Value: name.Of(""), Type: t.Column(name).Type}
	}
	forget := ""
	if cached {
		forget = rawHash.String() + " = NULL, "
	}
	return []tsql.SQL{tsql.F("-- [%s]\nUPDATE %s SET %s%s = %s;", diff.Rehash, t.Name, forget, t.RowHash.Column, tsql.RowHash(fields))}
}
