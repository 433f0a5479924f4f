package migration

import (
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// formerTable is a source or target as format 1 or 2 stored it.
type formerTable struct {
	Rejected, Input *schema.Table
	History         tsql.Object
}

// takeOverRejections fills etl.Rejection, before the columns that it replaces are dropped.
func (d *draft) takeOverRejections() {
	var data struct {
		Tables    []formerTable
		HadStates bool
	}
	for i := range d.plan.Before {
		if d.plan.Before[i].Role != schema.Rejected {
			continue
		}
		former := formerTable{Rejected: &d.plan.Before[i]}
		for j, t := range d.plan.Before {
			switch {
			case t.Owner != former.Rejected.Owner:
			case t.Role == schema.Landing && t.Column("_RetryOf") != nil:
				former.Input = &d.plan.Before[j]
			case t.Role == schema.Stored && t.RowHash != nil:
				former.History = t.Name
			}
		}
		data.Tables, data.HadStates = append(data.Tables, former), former.Rejected.Column("_State") != nil
	}
	d.add("migration/take_over_rejections", data)
}
