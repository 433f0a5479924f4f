package laws

import "slices"

// undo: deliver A, deliver B, undo B and run: that equals A alone. It still does after the days that follow.
func undo(x *trial) {
	h, _ := x.history(3+x.IntN(2), 25, nil)
	day := 2 + x.IntN(h.days-1) // that of the mistake
	right := oneOf(x.dice, slices.DeleteFunc(h.on(day), func(v *shipment) bool { return v.isSecond })...)
	if x.migrates {
		h.drawMigration(x.dice, oneOf(x.dice, right.from.sources...), day-1)
	}
	for _, s := range []*site{x.reference, x.subject} {
		h.live(s, 1, day-2, nil)
		h.arrive(s, day-1, nil)
		s.must(s.run(h.load(day - 1)))
		h.take(s, day-1, aboutRow)
	}
	if x.chance(25) {
		h.decide(day-1, purge, func(s *site) { s.must(s.exec("EXEC etl.Purge @Days = 0")) })
	}
	s := x.subject
	mistakes := []*shipment{h.drawMistake(x.dice, right, keyOfUser)}
	if x.chance(20) {
		next := *right
		next.day++
		mistakes = append(mistakes, h.drawMistake(x.dice, &next, keyOfUser))
	}
	for _, v := range append(h.where(func(v *shipment) bool { return v.day >= day }), mistakes...) {
		v.add(keyOfNewcomer, keyOfRegionA)
	}
	s.note("--- the mistake")
	for _, v := range mistakes {
		s.put(h.designAfter(day - 2).files(v)...)
		s.must(s.run(h.load(v.day)))
	}
	// These decisions come between the mistake and its undo, and must outlast it.
	h.take(x.reference, day-1, erasure, purge, redesign)
	h.take(s, day-1, erasure, purge, redesign)

	// The name of any of a supplier's sources means them all.
	name := h.sources[oneOf(x.dice, right.from.sources...)].name
	if x.chance(25) {
		x.undoWhileRefusedWaits(h, name, mistakes[len(mistakes)-1])
	}
	for _, v := range slices.Backward(mistakes) {
		before := s.state()
		if err := s.undo(name); err != nil {
			x.expectRefusal(err, h.decides(purge, day-1, day-1), before)
			return
		}
		if x.chance(50) {
			s.must(s.run(command{inbox: true}))
		}
		s.remove(h.files(v)...)
	}
	// The reference runs too, since a migration may have given its targets work.
	x.reference.must(x.reference.run(command{}))
	s.must(s.run(command{}))
	x.expectEqual("After the undo")

	h.live(x.reference, day, h.days, nil)
	h.live(s, day, h.days, nil)
	x.expectEqual("In the days after the undo")
}

// undoWhileRefusedWaits sends a delivery that is refused, in all of its sources. No undo may reach past it.
func (x *trial) undoWhileRefusedWaits(h *history, name string, last *shipment) {
	s, before := x.subject, x.subject.state()
	garbage := withGarbage(h.drawDelivery(x.dice, last.from, last.day+1, false))
	files := h.designAfter(last.day - 1).files(garbage)
	s.put(files...)
	x.expectRefusal(s.run(h.load(garbage.day)), true, before)
	x.expectRefusal(s.undo(name), true, before)
	s.must(s.discard(name))
	s.remove(files...)
}
