package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
)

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
