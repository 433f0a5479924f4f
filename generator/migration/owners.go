package migration

import (
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// refusePending stops the deploy before it changes a table that holds an unprocessed delivery.
func (d *draft) refusePending() {
	tables := slices.Clone(d.plan.Dropped)
	for _, a := range d.plan.Altered {
		if a.ChangesDeclaredColumns() || (alteration{a}).IsEmptied() {
			tables = append(tables, a.Old)
		}
	}
	d.addForOwners("migration/refuse_pending", tables, schema.Landing)
}

// resetReaders makes targets read the stored tables again that have changed without a job.
func (d *draft) resetReaders() {
	tables := slice.Map(d.plan.Altered, func(a *diff.Alteration) *schema.Table { return a.New })
	if slices.ContainsFunc(d.plan.After, func(t schema.Table) bool { return t.Role == schema.System && t.Name.Name == "Watermark" }) {
		d.addForOwners("migration/reset_readers", tables, schema.Stored)
	}
}

// addForOwners renders a template with the owners of those tables that have the role, if there are any.
func (d *draft) addForOwners(template string, tables []*schema.Table, role schema.Role) {
	var owners []tsql.Text
	for _, t := range tables {
		if t.Role == role {
			owners = append(owners, tsql.Text(t.Owner))
		}
	}
	if slices.Sort(owners); len(owners) > 0 {
		d.add(template, owners)
	}
}

// ownerRename is the data of migration/rename_owner.
type ownerRename struct {
	rename
	IsDropped bool
	Columns   []ownerColumn
}

// ownerColumn is a column of the etl schema that holds an entity's name, such as source.Customer.
type ownerColumn struct {
	Table tsql.Object
	Name  tsql.Ident
	IsLog bool
}

// renameOwners updates the etl schema for the entities that are dropped or renamed, so that a later entity
// of the same name does not inherit their logs and state.
func (d *draft) renameOwners(migration int) {
	var columns []ownerColumn
	for _, t := range d.plan.After {
		for _, name := range []tsql.Ident{"TableName", "SourceName"} {
			if t.Role == schema.System && t.Column(name) != nil {
				isLog := slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return c.Identity })
				columns = append(columns, ownerColumn{t.Name, name, isLog})
			}
		}
	}
	tablesLeft := map[string]int{}
	for _, t := range d.plan.Before {
		tablesLeft[t.Owner]++
	}
	for _, t := range d.plan.Dropped {
		if tablesLeft[t.Owner]--; tablesLeft[t.Owner] == 0 {
			retired := tsql.Ident(fmt.Sprintf("%.100s (dropped by %04d)", t.Owner, migration))
			d.add("migration/rename_owner", ownerRename{rename{tsql.Ident(t.Owner), retired}, true, columns})
		}
	}
	var renames []rename
	for _, a := range d.plan.Altered {
		if r := (rename{tsql.Ident(a.Old.Owner), tsql.Ident(a.New.Owner)}); r.From != r.To && !slices.Contains(renames, r) {
			renames = append(renames, r)
		}
	}
	for _, r := range inOrder(renames) {
		d.add("migration/rename_owner", ownerRename{r, false, columns})
	}
}
