package laws

import (
	"maps"
	"slices"
)

// replay: a late file and a replay equal the files in their order, with every decision that the user has taken since.
func replay(x *trial) {
	// The late file arrives after this day. One more day may follow.
	arrival := 3 + x.IntN(2)
	h, late := x.history(arrival+x.IntN(2), 40, func(h *history) *shipment { return h.drawLate(x.dice, arrival) })
	if x.migrates {
		h.drawMigration(x.dice, oneOf(x.dice, late.from.sources...), oneOf(x.dice, late.day-1, arrival, arrival, arrival))
	}
	s, right := x.subject, late.rows
	isResent, isGarbage := x.chance(20), x.chance(15)
	// Of a delivery in parts, a single one may be late.
	first := late.from.sources[0]
	lacksPart := late.from.inParts && late.has(first, "A") && late.has(first, "B") && x.chance(50)
	if isResent = isResent || lacksPart; isResent {
		if late.rows = h.drawMistake(x.dice, late, keyOfMistake).rows; lacksPart {
			late.rows = maps.Clone(right)
			late.rows[first] = inRegion(right[first], "A")
		}
		h.live(s, 1, arrival, nil)
		late.rows = right
	} else {
		h.live(s, 1, arrival, late)
	}
	before, again := s.state(), h.load(late.day)
	again.replay = true
	// A replay may be refused if what it would read again has been purged, or was written for other metadata.
	mayRefuse := h.decides(purge, late.day, arrival) || h.decides(redesign, late.day, arrival)

	s.note("--- the late delivery")
	if isGarbage && !isResent && !mayRefuse {
		x.replayRefusedFile(h, late, again)
	}
	h.live(x.reference, 1, arrival, nil)
	s.put(h.files(late)...)
	if x.chance(25) && !mayRefuse {
		x.expectRefusal(s.run(h.load(late.day)), true, before)
	}
	if x.chance(25) && !mayRefuse {
		s.kill(again, x.requests(1+arrival-late.day))
		x.expectNoRowLost(before.alsoIn(s.state()).alsoIn(x.reference.state()))
	}
	if err := s.run(again); err != nil {
		x.expectRefusal(err, mayRefuse, before)
		x.expectNoRowLost(before)
		return
	}
	x.expectEqual("After the replay")

	h.live(x.reference, arrival+1, h.days, nil)
	h.live(s, arrival+1, h.days, nil)
	x.expectEqual("On the day after the replay")
}

// drawLate picks a delivery that another has overtaken in one of its sources and scopes. There may be none.
func (h *history) drawLate(d dice, arrival int) *shipment {
	overtakes := func(later, v *shipment) bool {
		return v.day < later.day && later.day <= arrival && slices.ContainsFunc(v.from.sources, func(i int) bool {
			return h.sources[i].kind != appending && (v.has(i, "A") && later.has(i, "A") || v.has(i, "B") && later.has(i, "B"))
		})
	}
	candidates := h.where(func(v *shipment) bool {
		return v.day > 1 && h.isAlone(v) && slices.ContainsFunc(h.deliveries, func(later *shipment) bool { return overtakes(later, v) })
	})
	if len(candidates) == 0 {
		return nil
	}
	return oneOf(d, candidates...)
}

// replayRefusedFile replays a late file that a guard refuses. Once it is discarded, the next run leaves all as it was.
func (x *trial) replayRefusedFile(h *history, late *shipment, again command) {
	s, before := x.subject, x.subject.state()
	files := h.files(withGarbage(h.drawMistake(x.dice, late, keyOfMistake)))
	s.put(files...)
	if s.run(again) == nil {
		x.t.Fatal("a guard should have refused the late file")
	}
	x.expectNoRowLost(before.alsoIn(s.state()))
	// The refusal may have left no delivery behind.
	_ = s.discard(h.owner(late))
	s.remove(files...)
	s.must(s.run(command{inbox: true}))
	expectEqual(x.t, "After the refused replay", before, s.state())
}

// expectNoRowLost runs without the inbox, as a scheduler would. It may fail, but must leave these rows in the user's tables.
func (x *trial) expectNoRowLost(rows state) {
	x.t.Helper()
	_ = x.subject.run(command{})
	expectEqual(x.t, "After a plain run on an unfinished replay", rows.of("dw."), rows.of("dw.").alsoIn(x.subject.state()))
}
