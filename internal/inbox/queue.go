package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/delivery"
)

// Set is what is known about a set, which may be a single source. Its times are local, like the dates in file names.
type Set struct {
	*model.Set
	Folder   Folder
	Ledger   []delivery.LedgerRow
	Now      time.Time
	AsOf     time.Time // the date of the run, for files that have none; zero: now
	ReadUpTo int64     // every table that depends on the set has run since this job
}

// Arrival is one delivery to make and to run. Without shares or a correction it has been made, and only its run is missing.
type Arrival struct {
	Shares     []delivery.Share    // with names for paths
	Correction *delivery.LedgerRow // one that the database has kept
	At         time.Time           // zero: now
	Options    delivery.Options

	IsReload  bool // it has been in the history before
	Accept    bool // it passes the guards
	MayAccept bool // it is the one that the run's --accept is about

	Follows string // another file of its date, which it replaces although it may be a further part

	file *delivery.File
}

// Names lists the arrival's files.
func (a Arrival) Names() (names []string) {
	for _, share := range a.Shares {
		names = append(names, share.Paths...)
	}
	return names
}

// Name is the name of the arrival's first file, if it has one.
func (a Arrival) Name() string {
	if a.Shares == nil || a.Shares[0].Paths == nil {
		return ""
	}
	return a.Shares[0].Paths[0]
}

func (a Arrival) isUndated() bool { return a.At.IsZero() }

// identity is equal for two arrivals of which the later stands for the earlier: it is the file's name, or the date of parts.
func (a Arrival) identity() string {
	if a.Name() == "" || !a.Shares[0].Source.Arrival.Parts {
		return strings.ToLower(a.Name())
	}
	if at, _ := a.Shares[0].Source.Arrival.Files.Date(a.Name()); !at.IsZero() {
		return at.String()
	}
	return strings.ToLower(strings.Join(a.Names(), "\n"))
}

func (a Arrival) replaces(other Arrival) bool {
	return a.Name() != "" && a.identity() == other.identity()
}

// hasNewParts reports whether a delivery of the ledger will come again with other parts, so that its own are not needed.
func (s Set) hasNewParts(old Arrival, fresh []Arrival) bool {
	return s.Members[0].Arrival.Parts && s.pattern().IsDated() && slices.ContainsFunc(fresh, old.replaces)
}

// Queue lists what a set has to take, in order. The notes say which files have to wait.
func (s Set) Queue(accept bool) (queue []Arrival, notes []string, err error) {
	ledger := entries(s.Ledger)
	fresh, notes, err := s.newFiles()
	if err == nil {
		err = s.checkOrder(fresh)
	}
	if err == nil {
		queue, err = s.requeued(ledger, fresh, accept)
	}
	if err != nil {
		return nil, notes, err
	}
	next := 0
	for _, a := range fresh {
		if i := slices.IndexFunc(queue[next:], a.replaces); i >= 0 {
			replaced := &queue[next+i]
			replaced.Shares, replaced.IsReload, replaced.Accept = a.Shares, false, false
			continue
		}
		for next < len(queue) && !s.precedes(a, queue[next]) {
			next++
		}
		queue, next = slices.Insert(queue, next, a), next+1
	}
	if undated := slices.IndexFunc(queue, Arrival.isUndated); !s.AsOf.IsZero() && slices.ContainsFunc(queue[undated+1:], Arrival.isUndated) {
		return nil, notes, errors.New("--as-of cannot apply to several files of one source; load them one at a time")
	}
	for i := range queue {
		queue[i].At = cmp.Or(queue[i].At, s.AsOf)
	}
	putInTimeOrder(queue, s.AsOf.IsZero())
	queue = slices.Concat(s.unfinished(ledger, accept), s.held(ledger, accept), queue)
	putInTimeOrder(queue, false)
	if first := slices.IndexFunc(queue, func(a Arrival) bool { return !a.IsReload }); first >= 0 {
		queue[first].MayAccept = accept
	}
	for _, e := range s.unprocessed(ledger) {
		if e.State == "superseded" {
			notes = append(notes, e.Name()+" is late and has not been loaded. Run with --replay, or remove it from the inbox.")
		}
	}
	return queue, slices.Compact(notes), nil
}

// requeued lists the deliveries that a replay has handed back, in order.
func (s Set) requeued(ledger []entry, fresh []Arrival, accept bool) (queue []Arrival, err error) {
	for _, e := range ledger {
		if e.State != "requeued" {
			continue
		}
		a := e.again(s.Folder)
		a.IsReload, a.Accept = e.WasLoaded, e.WasAccepted || accept && !e.WasLoaded && e.JobID > 0
		if e.IsCorrection {
			a.Shares, a.Correction = nil, &e.LedgerRow
		} else if name := s.Folder.missing(e, true); name != "" && !s.hasNewParts(a, fresh) {
			return nil, fmt.Errorf("a replay has undone %s, which is no longer in the inbox; put it back, or drop it with `etlgen discard`", name)
		}
		if i := slices.IndexFunc(queue, a.replaces); i >= 0 {
			queue[i] = a
		} else {
			queue = append(queue, a)
		}
	}
	slices.SortStableFunc(queue, func(a, b Arrival) int { return compareDates(a.At, b.At) })
	return queue, nil
}

// held lists the deliveries whose deletes --accept releases. One that a delta has followed is left out, since it would overwrite that.
func (s Set) held(ledger []entry, accept bool) (queue []Arrival) {
	for _, e := range ledger {
		if e.State == "processed" && !e.IsFull {
			queue = nil
		} else if accept && e.HoldsDeletes && s.Folder.missing(e, false) == "" {
			a := e.again(s.Folder)
			if a.Accept = true; !e.HasOwnDate {
				a.At, a.Options.AsOf = time.Time{}, time.Time{}
			}
			queue = append(queue, a)
		}
	}
	return queue
}

// unfinished is the last delivery, if it has yet to run, or if a command was interrupted before its readers had run.
func (s Set) unfinished(ledger []entry, accept bool) []Arrival {
	if len(ledger) == 0 {
		return nil
	}
	e := ledger[len(ledger)-1]
	a := Arrival{IsReload: e.State == "processed"}
	if e.HasOwnDate {
		a.At = e.At
	}
	if e.State == "pending" || e.State == "refused" && accept || e.State == "processed" && e.JobID > s.ReadUpTo {
		return []Arrival{a}
	}
	return nil
}
