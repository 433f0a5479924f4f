package laws

import "slices"

// backfill: dated files of many days, loaded in one command, equal one run on each of those days.
func backfill(x *trial) {
	h, _ := x.history(4+x.IntN(2), 12, nil)
	if x.migrates {
		h.drawMigration(x.dice, x.IntN(len(h.sources)), 1+x.IntN(h.days-1))
	}
	h.live(x.reference, 1, h.days, nil)

	s, isKilled := x.subject, x.chance(30)
	for day := 1; day <= h.days; day++ {
		h.arrive(s, day, nil)
		// The files pile up until the user has something to decide. Those without a date need a run for each day.
		decides := slices.ContainsFunc(h.decisions, func(c decision) bool { return c.day == day })
		acceptsNext := slices.ContainsFunc(h.on(day+1), func(v *shipment) bool { return v.accepted })
		if day < h.days && !decides && !acceptsNext && !h.undated {
			continue
		}
		if isKilled && day > 1 {
			s.kill(h.load(day), x.requests(day))
			isKilled = false
		}
		s.must(s.run(h.load(day)))
		h.take(s, day)
	}
	x.expectEqual("After the backfill")
}

// requests draws the point at which a command that loads so many days is killed.
func (x *trial) requests(days int) int {
	return 5 + x.IntN(days*(8*len(x.design.sources)+2*len(x.design.readers)))
}
