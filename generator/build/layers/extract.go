package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// extraction is the first step of a table that fetches its own rows, from the table or query q.
type extraction struct {
	*part.Table
	Extracted []tsql.SQL
	RowSize   *rowSize
}

func newExtraction(t *part.Table) extraction {
	x := extraction{Table: t, Extracted: tsql.Each(t.Inputs, func(in part.Input) tsql.SQL { return extracted(t, in) })}
	x.RowSize = inputRowSize(t, x.Extracted)
	for i, in := range t.Inputs {
		if x.RowSize != nil && !in.Column.IsKey {
			x.Extracted[i] = "CASE WHEN size.[Fault] IS NULL THEN " + x.Extracted[i] + " END"
		}
	}
	return x
}

func extracted(t *part.Table, in part.Input) tsql.SQL {
	c, value := in.Column, tsql.Ident(in.Column.From).Of("q")
	switch {
	case c.Resolve != nil:
		value = tsql.Ident(c.Resolve.From[in.Part]).Of("q")
		if c.Resolve.MatchesKey() {
			return sqltype.TextOf(value, c.Resolve.Target.Key[in.Part].Type)
		}
		return sqltype.TextOfCode(value)
	case c.SourceIsXML, c.SourceType == tsql.LongText && c.Type.Family() == tsql.Bytes:
		return tsql.AsUnicode(value)
	case t.Format == model.Select || c.SourceType == tsql.LongText:
		return sqltype.TextOf(value, c.Type)
	default:
		return value
	}
}

// selection is the first step of a target.
type selection struct{ extraction }

// ReadsAll says why @Since must always be 0. It is empty if it need not.
func (x selection) ReadsAll() string {
	for _, in := range x.Target.Inputs {
		if in.Owner == nil && !in.FollowsSince {
			return "nothing tells when " + in.Table.Plain() + " has changed, and since does not name it"
		}
	}
	if !hasPlainScope(x.Table) {
		return "only typed rows tell which scopes are left"
	}
	return ""
}

// reads lists a target itself and all that it reads, including what the parts of the vault among that depend on.
func reads(t *part.Table) []part.Read {
	var restarts []*model.Entity
	for _, in := range t.Target.Inputs {
		if !in.FollowsSince && in.Owner != nil {
			restarts = append(restarts, in.Owner)
		}
	}
	for _, c := range t.Columns {
		if r := c.Resolve; r != nil && r.Owner != nil && !r.Self && !r.IsStable() && !t.FollowsParent(c) {
			restarts = append(restarts, r.Owner)
		}
	}
	all := []part.Read{{Name: t.ID()}}
	for queue := slices.Concat(t.DependsOn, t.Target.Reads, restarts); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if slices.ContainsFunc(all, func(r part.Read) bool { return r.Name == e.ID() }) {
			continue
		}
		all = append(all, part.Read{Name: e.ID(), Restarts: slices.Contains(restarts, e)})
		if e.Kind != model.SourceKind && e.Kind != model.TargetKind {
			queue = append(queue, e.DependsOn...)
		}
	}
	return all
}
