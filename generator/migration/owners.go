package migration

import (
	"fmt"
	"maps"
	"slices"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
)

// ownerColumns are the columns of the etl schema's tables that hold an entity's name, such as source.Customer.
var ownerColumns = []tsql.Ident{"TableName", "SourceName"}

// refusePending stops the deploy before it touches a delivery that has not been processed.
func (d *draft) refusePending() {
	owners := map[tsql.SQL]bool{}
	note := func(t *schema.Table) {
		if t.Role == schema.Landing {
			owners[tsql.Text(t.Owner).SQL()] = true
		}
	}
	for _, t := range d.plan.Dropped {
		note(t)
	}
	for _, a := range d.plan.Altered {
		if a.ChangesDeclaredColumns() || emptied(a) {
			note(a.Old)
		}
	}
	if len(owners) > 0 {
		d.batch(d.render("migration_pending", slices.Sorted(maps.Keys(owners))))
	}
}

// followOwners keeps the logs and states in the etl schema with the entity they are about. Those of a dropped one
// must not be taken for a later one's of the same name: its state goes, and its logs get another name.
func (d *draft) followOwners(m script.Migration) {
	var renames []rename
	tablesLeft := map[string]int{}
	for _, a := range d.plan.Altered {
		if r := (rename{tsql.Ident(a.Old.Owner), tsql.Ident(a.New.Owner)}); r.from != r.to && !slices.Contains(renames, r) {
			renames = append(renames, r)
		}
	}
	for _, t := range d.plan.Before {
		tablesLeft[t.Owner]++
	}
	for _, t := range d.plan.Dropped {
		if tablesLeft[t.Owner]--; tablesLeft[t.Owner] == 0 {
			d.eachOwnerColumn(func(system *schema.Table, c *schema.Column) tsql.SQL { return retire(system, c, t.Owner, m) })
		}
	}
	for _, r := range inOrder(renames) {
		d.eachOwnerColumn(func(system *schema.Table, c *schema.Column) tsql.SQL {
			return relabel(system, c, tsql.Text(r.from), tsql.Text(r.to))
		})
	}
}

// forgetStaged makes a table whose work tables have changed start from its first step again.
func (d *draft) forgetStaged() {
	owners := map[tsql.SQL]bool{}
	for _, a := range d.plan.Altered {
		if a.New.Role == schema.Work {
			owners[tsql.Text(a.New.Owner).SQL()] = true
		}
	}
	if len(owners) > 0 {
		d.batch(d.render("migration_unstage", slices.Sorted(maps.Keys(owners))))
	}
}

func (d *draft) eachOwnerColumn(statement func(*schema.Table, *schema.Column) tsql.SQL) {
	var statements []tsql.SQL
	for i := range d.plan.After {
		t := &d.plan.After[i]
		for _, name := range ownerColumns {
			if t.Role == schema.System && t.Column(name) != nil {
				statements = append(statements, statement(t, t.Column(name)))
			}
		}
	}
	d.batch(statements...)
}

func retire(t *schema.Table, c *schema.Column, owner string, m script.Migration) tsql.SQL {
	if isLog := slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return c.Identity }); !isLog {
		return tsql.F("DELETE FROM %s WHERE %s = %s;", t.Name, c.Name, tsql.Text(owner))
	}
	return relabel(t, c, tsql.Text(owner), tsql.Text(fmt.Sprintf("%.100s (dropped by %04d)", owner, m.Number)))
}

func relabel(t *schema.Table, c *schema.Column, from, to tsql.Text) tsql.SQL {
	return tsql.F("UPDATE %s SET %s = %s WHERE %[2]s = %[4]s;", t.Name, c.Name, to, from)
}
