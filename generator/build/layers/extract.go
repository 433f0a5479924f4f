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

// Unfollowed names a table of the user's own whose changes neither @Since nor a job shows. It is empty if there is none.
func (x extraction) Unfollowed() string {
	for _, in := range x.Target.Inputs {
		if in.Owner == nil && !in.FollowsSince {
			return in.Table.Plain()
		}
	}
	return ""
}

// Watched lists the tables after whose changes the SELECT must read all rows again.
func (x extraction) Watched() []*model.Entity {
	var watched []*model.Entity
	for _, in := range x.Target.Inputs {
		if !in.FollowsSince && !slices.Contains(watched, in.Owner) {
			watched = append(watched, in.Owner)
		}
	}
	for _, c := range x.Columns {
		r := c.Resolve
		if r == nil || r.Owner == nil || r.Self || slices.Contains(watched, r.Owner) {
			continue
		}
		// A key or an identity that was found by key stays the same while its row changes.
		if isStable := matchesKey(r) && (takesIdentity(r) || r.Target.Column(string(r.Take)).IsKey); !isStable {
			watched = append(watched, r.Owner)
		}
	}
	return watched
}

// Parents lists the targets whose rows this one may point at by an identity.
func (x extraction) Parents() []*model.Entity {
	var parents []*model.Entity
	for _, c := range x.Columns {
		if r := c.Resolve; r != nil && r.Owner != nil && r.Owner.Kind == model.TargetKind && !r.Self && !slices.Contains(parents, r.Owner) {
			parents = append(parents, r.Owner)
		}
	}
	return parents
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
		if matchesKey(c.Resolve) {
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
