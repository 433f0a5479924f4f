package laws

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// history is the deliveries of some days, and what the user decides between them.
type history struct {
	design
	days       int
	deliveries []*shipment // in their order
	decisions  []decision
	migration  *migration
}

// decision is something that the user does after a day's run.
type decision struct {
	day  int
	kind decisionKind
	take func(*site)
}

type decisionKind int

const (
	aboutRow decisionKind = iota // a correction, a dismissal or a retry
	erasure
	purge
	redesign
)

// migration is the design that holds after a day.
type migration struct {
	day int
	design
}

// drawHistory draws the deliveries. Every supplier sends one on the first day.
func drawHistory(d dice, p design, days int) *history {
	h := &history{design: p, days: days}
	for day := 1; day <= days; day++ {
		// A visitor is a customer who orders once, and is missing from the next delivery.
		busy, hasVisitor := d.IntN(len(p.suppliers)), d.chance(70)
		for i, from := range p.suppliers {
			if day > 1 && i != busy && d.chance(25) {
				continue
			}
			h.deliveries = append(h.deliveries, p.drawDelivery(d, from, day, false))
			if hasVisitor {
				h.deliveries[len(h.deliveries)-1].add(firstVisitorKey+day, firstVisitorKey+day)
			}
			if from.bond == alone && !p.undated && d.chance(10) && !from.inParts {
				h.deliveries = append(h.deliveries, p.drawDelivery(d, from, day, true))
			}
		}
	}
	return h
}

// where lists the deliveries that meet a condition.
func (h *history) where(holds func(*shipment) bool) []*shipment {
	return slices.DeleteFunc(slices.Clone(h.deliveries), func(v *shipment) bool { return !holds(v) })
}

func (h *history) on(day int) []*shipment {
	return h.where(func(v *shipment) bool { return v.day == day })
}

func sameSupplier(a, b *shipment) bool { return a.from.sources[0] == b.from.sources[0] }

// isAlone says that its supplier has sent nothing else that day.
func (h *history) isAlone(v *shipment) bool {
	return len(h.where(func(other *shipment) bool { return other.day == v.day && sameSupplier(v, other) })) == 1
}

// files writes a delivery in the formats of its day.
func (h *history) files(v *shipment) []file { return h.designAfter(v.day - 1).files(v) }

func (h *history) designAfter(day int) design {
	if h.migration != nil && h.migration.day <= day {
		return h.migration.design
	}
	return h.design
}

// decides reports whether the user takes such a decision on one of these days.
func (h *history) decides(kind decisionKind, from, till int) bool {
	return slices.ContainsFunc(h.decisions, func(c decision) bool { return c.kind == kind && from <= c.day && c.day <= till })
}

// drawDecisions draws each kind of decision with a chance. Each is about a key of its own, so that it means the same in both
// databases. None is about a row of the late delivery, which one of them has not seen by then.
func (h *history) drawDecisions(d dice, percent int, late *shipment) {
	// own lists the deliveries into which a source's special rows may go.
	own := func(source int) []*shipment {
		return h.where(func(v *shipment) bool { return v != late && h.isAlone(v) && v.has(source, "A") })
	}
	for _, draw := range []func(dice, int, []*shipment){h.drawCorrection, h.drawDismissal, h.drawRetry} {
		source := d.IntN(len(h.sources))
		if kind := h.sources[source].kind; d.chance(percent) && len(own(source)) > 0 && kind != keylessFull {
			draw(d, source, own(source))
		}
	}
	if d.chance(percent) && len(own(0)) > 0 {
		h.drawErasure(oneOf(d, own(0)...))
	}
	if d.chance(percent/2) && len(own(0)) > 0 && h.suppliers[0].bond == alone {
		withGarbage(oneOf(d, own(0)...)).accepted = true
	}
	if d.chance(percent / 2) {
		h.decide(1+d.IntN(h.days), purge, func(s *site) { s.must(s.exec("EXEC etl.Purge @Days = 0")) })
	}
}

func (h *history) decide(day int, kind decisionKind, take func(*site)) {
	h.decisions = append(h.decisions, decision{day, kind, take})
}

// reject adds a row to the first of some deliveries, and draws a day on which it is still open.
func (h *history) reject(d dice, source int, deliveries []*shipment, r row) (day int) {
	deliveries[0].rows[source] = append(deliveries[0].rows[source], r)
	if h.sources[source].isFull() {
		return deliveries[0].day
	}
	return oneOf(d, deliveries...).day
}

func (h *history) drawCorrection(d dice, source int, deliveries []*shipment) {
	deliveries = deliveries[d.IntN(len(deliveries)):]
	right := cleanRow(keyCorrected, deliveries[0])
	wrong := right
	wrong.amount = "three"
	day := h.reject(d, source, deliveries, wrong)
	h.decide(day, aboutRow, func(s *site) {
		table := h.designAfter(day - 1).sources[source]
		ids := s.Lines(s.t, fmt.Sprintf("SELECT _RejectedId FROM T1.%s_Rejected WHERE _State = 'open' AND Id = N'%d'", table.name, right.id))
		if len(ids) != 1 {
			s.t.Fatalf("%s has %d open rows with the key %d, and should have one", table.name, len(ids), right.id)
		}
		header, line, _ := strings.Cut(strings.TrimSpace(table.csv([]row{right}, deliveries[0].day)), "\n")
		s.must(s.correct(table.name, file{"fix.csv", header + ",_Reasons,_RejectedId\n" + line + ",," + ids[0] + "\n"}))
		s.must(s.run(command{}))
	})
}

// drawDismissal dismisses a row that waits for a parent, which then arrives. In a source without a parent, the row is unreadable.
func (h *history) drawDismissal(d dice, source int, deliveries []*shipment) {
	deliveries = deliveries[d.IntN(len(deliveries)):]
	table, r := h.sources[source], cleanRow(keyDismissed, deliveries[0])
	if r.agent = "nobody"; table.parent != "" {
		r.agent = strconv.Itoa(keyOfAgent)
	}
	day := h.reject(d, source, deliveries, r)
	for _, v := range h.where(func(v *shipment) bool { return table.parent != "" && v.day > day && v.has(source-1, "A") }) {
		v.rows[source-1] = append(v.rows[source-1], cleanRow(keyOfAgent, v))
	}
	h.decide(day, aboutRow, func(s *site) { s.must(s.exec("EXEC etl.DismissRows N'source.%s', @Column = N'Agent'", table.name)) })
}

// drawRetry lifts a ban. The row comes on the first day, which no replay reads again under the wider rule.
func (h *history) drawRetry(d dice, source int, deliveries []*shipment) {
	if deliveries[0].day > 1 {
		return
	}
	r := cleanRow(keyRetried, deliveries[0])
	r.note = "rude"
	h.decide(h.reject(d, source, deliveries, r), aboutRow, func(s *site) {
		s.must(s.exec("DELETE FROM dbo.Banned"))
		s.must(s.run(command{retry: true, tables: []string{"source." + h.sources[source].name}}))
		s.must(s.run(command{}))
	})
}

// drawErasure erases a customer who is in every delivery up to the last one, and has no orders.
func (h *history) drawErasure(last *shipment) {
	for _, v := range h.where(func(v *shipment) bool { return v.day <= last.day && v.has(0, "A") }) {
		r := cleanRow(keyErased, v)
		r.amount = strconv.Itoa(100 * v.day)
		v.rows[0] = append(v.rows[0], r)
	}
	h.decide(last.day, erasure, func(s *site) {
		s.must(s.exec("EXEC etl.ForgetKey N'source.Customer', N'%d'", keyErased))
		for _, v := range s.project.views {
			if v.name == "dw.Dimension" || v.name == "dw.Buyer" || v.name == "dw.Account" {
				s.must(s.exec("DELETE FROM %s WHERE Id = %d", v.name, keyErased))
			}
		}
		s.must(s.run(command{}))
	})
}

// drawMigration adds a column to a source after a day, or changes how its amounts are read.
func (h *history) drawMigration(d dice, index, day int) {
	table, name := h.sources[index], "add-extra-to-"
	if d.chance(50) {
		table.hasExtraColumn = true
	} else {
		table.hasWholeAmount, name = true, "remove-divide-by-from-"
	}
	h.migration = &migration{day, h.changed(index, table)}
	h.decide(day, redesign, func(s *site) { s.migrate(h.migration.project(), name+strings.ToLower(table.name)) })
}

// load is the command that takes a day's files.
func (h *history) load(day int) command {
	if h.undated {
		return command{inbox: true, asOf: date(day)}
	}
	return command{inbox: true}
}

// arrive puts a day's files into the inbox, except those of one delivery. What needs --accept is loaded at once.
func (h *history) arrive(s *site, day int, except *shipment) {
	s.note("--- day %d", day)
	for _, v := range h.on(day) {
		if v == except {
			continue
		}
		if s.put(h.files(v)...); v.accepted {
			accept := h.load(day)
			accept.accept, accept.tables = true, []string{"source." + h.owner(v)}
			s.must(s.run(accept))
		}
	}
}

// take takes a day's decisions of some kinds, or of all.
func (h *history) take(s *site, day int, kinds ...decisionKind) {
	for _, c := range h.decisions {
		if c.day == day && (len(kinds) == 0 || slices.Contains(kinds, c.kind)) {
			c.take(s)
		}
	}
}

// live plays some days as they come: the files, one run, and the decisions.
func (h *history) live(s *site, from, till int, except *shipment) {
	for day := from; day <= till; day++ {
		h.arrive(s, day, except)
		s.must(s.run(h.load(day)))
		h.take(s, day)
	}
}
