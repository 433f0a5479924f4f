package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/etlgen/etlgen/internal/delivery"
)

var errEarly = errors.New("it would overwrite newer data")

// Replay is what has to happen to make room for late files.
type Replay struct {
	Late    string               // the set that has the earliest
	Requeue []delivery.LedgerRow // first the deliveries that are not in the history, then the others, the newest job first
	Reloads []Arrival            // the files that have to be read again
}

// PlanReplay hands back all that connected sets have received from the date of their earliest late file on.
func PlanReplay(sets []Set) (plan Replay, err error) {
	var from time.Time
	for _, s := range sets {
		if at := s.lateFrom(sets); compareDates(at, from) < 0 {
			plan.Late, from = s.ID, at
		}
	}
	if from.IsZero() {
		return plan, nil
	}
	var undone []delivery.LedgerRow
	for _, s := range sets {
		fresh, _, err := s.newFiles()
		if err != nil {
			return plan, err
		}
		plan.Reloads = append(plan.Reloads, fresh...) // one that cannot be read would hold up those behind it
		ledger := entries(s.Ledger)
		again := s.unprocessed(ledger)
		ledger = slices.DeleteFunc(ledger, func(e entry) bool { return e.State != "processed" })
		if first := slices.IndexFunc(ledger, func(e entry) bool { return !e.At.Before(from) }); first >= 0 {
			again = append(again, ledger[first:]...)
		}
		for _, e := range again {
			// A changed file replaces its delivery. But without a date, a name may be one that every delivery has.
			name := s.Folder.missing(e, s.pattern().IsDated() || s.ID == plan.Late && e.At.Equal(from))
			switch {
			case e.IsCorrection && e.State != "processed":
				return plan, fmt.Errorf("the correction %s is %s; run it or drop it with `etlgen discard`", e.Name(), e.State)
			case e.IsCorrection, s.hasNewParts(e.again(s.Folder), fresh):
			case name != "":
				return plan, fmt.Errorf("%s would have to be loaded again, but has been changed or removed from the inbox", name)
			default:
				plan.Reloads = append(plan.Reloads, e.again(s.Folder))
			}
			if e.State == "processed" {
				undone = append(undone, e.rows...)
			} else {
				plan.Requeue = append(plan.Requeue, e.rows...)
			}
		}
	}
	slices.SortFunc(undone, func(a, b delivery.LedgerRow) int { return cmp.Compare(b.JobID, a.JobID) })
	plan.Requeue = append(plan.Requeue, undone...)
	return plan, nil
}

// lateFrom is the date from which the history must be loaded again for the set's new files. It is zero if none is late.
func (s Set) lateFrom(connected []Set) (from time.Time) {
	var waiting []Arrival
	if fresh, _, _ := s.newFiles(); fresh != nil && (s.pattern().IsDated() || errors.Is(s.checkOrder(fresh), errEarly)) {
		waiting = fresh[:1]
	}
	for _, e := range s.unprocessed(entries(s.Ledger)) {
		if e.State == "superseded" && compareDates(e.At, from) < 0 {
			from = e.At
		} else if e.HasOwnDate || e.IsLate {
			waiting = append(waiting, e.again(s.Folder))
		}
	}
	for _, a := range waiting {
		for _, other := range connected {
			for _, e := range entries(other.Ledger) {
				old, at := e.again(s.Folder), cmp.Or(a.At, s.AsOf, e.At)
				isLate := other.ID == s.ID && (s.precedes(a, old) || a.replaces(old)) || e.HasOwnDate && e.At.After(at)
				if e.State == "processed" && isLate && compareDates(at, from) < 0 {
					from = at
				}
			}
		}
	}
	return from
}

// unprocessed lists the delivery that waits for a run, and the superseded late ones whose files are still in the inbox.
func (s Set) unprocessed(ledger []entry) (found []entry) {
	cameAgain := map[string]bool{}
	for _, e := range slices.Backward(ledger) {
		identity := e.again(s.Folder).identity()
		if e.State == "pending" || e.State == "refused" ||
			e.State == "superseded" && e.IsLate && !cameAgain[identity] && s.Folder.missing(e, false) == "" {
			found = append(found, e)
		}
		cameAgain[identity] = true
	}
	return found
}
