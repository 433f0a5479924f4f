package migration

import (
	"cmp"
	"fmt"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/model"
)

// Review reports the changes from an earlier project and its chain. If this chain continues the other, the hazards are those
// of the scripts that will run: a column dropped by one and added again by the next has lost its values.
// Otherwise it compares the tables of the two projects.
func (c *Chain) Review(base *Chain, baseProject, project *model.Project) (*diff.Report, error) {
	r := diff.NewReport(baseProject, project)
	if r.AddObstacle(cmp.Or(c.VerifyPrefix(project.Prefix), base.VerifyPrefix(project.Prefix))); r.Impossible {
		return r, nil
	}
	tables := build.Tables(project)
	pending, obstacle := c.Pending(tables)
	if pending == nil {
		return nil, obstacle
	}
	if len(c.Links) > 0 && !pending.Empty() && obstacle == nil {
		r.Warnings = append(r.Warnings, "Stored tables change, and no migration records it yet: run `etlgen migrate NAME`.")
	}
	shared := 0
	for shared < min(len(base.Links), len(c.Links)) && base.Links[shared].Checksum == c.Links[shared].Checksum {
		shared++
	}
	if shared < len(base.Links) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Migration %s of the other version is missing or amended here. "+
			"A database to which it has been applied will refuse this deploy.", base.Links[shared].Title()))
	}
	var recorded []diff.Change
	for _, link := range c.Links[shared:] {
		r.Migrations, recorded = append(r.Migrations, link.Title()), append(recorded, link.Hazardous...)
	}
	whole, wholeObstacle := diff.Tables(build.Tables(baseProject), tables)
	r.Warnings = append(r.Warnings, whole.Dependants(project)...)
	if shared > 0 && shared == len(base.Links) {
		r.AddHazards(append(recorded, pending.Changes()...))
		r.AddObstacle(obstacle)
	} else {
		r.AddHazards(whole.Changes())
		r.AddObstacle(wholeObstacle)
	}
	return r, nil
}
