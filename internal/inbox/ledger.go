package inbox

import (
	"slices"
	"time"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/delivery"
)

// entry is one delivery of a set. It is described by its first row, but has the files and flags of all.
type entry struct {
	delivery.LedgerRow
	rows []delivery.LedgerRow
}

// entries joins the rows of the ledger that were delivered together. A correction takes the date that the history had reached.
func entries(ledger []delivery.LedgerRow) (joined []entry) {
	var reached time.Time
	for _, r := range ledger {
		if r.IsCorrection && r.At.IsZero() {
			r.At = reached
		} else if (r.State == "processed" || r.State == "requeued") && r.At.After(reached) {
			reached = r.At
		}
		if len(joined) == 0 || !joined[len(joined)-1].includes(r) {
			joined = append(joined, entry{r, []delivery.LedgerRow{r}})
			continue
		}
		e := &joined[len(joined)-1]
		e.rows, e.Files, e.JobID = append(e.rows, r), slices.Concat(e.Files, r.Files), max(e.JobID, r.JobID)
		e.IsFull, e.IsLate, e.HoldsDeletes = e.IsFull || r.IsFull, e.IsLate || r.IsLate, e.HoldsDeletes || r.HoldsDeletes
	}
	return joined
}

func (e entry) includes(r delivery.LedgerRow) bool {
	return e.State == r.State && (e.DatedAt.Equal(r.DatedAt) || e.Name() == r.Name()) && !e.IsCorrection && !r.IsCorrection &&
		!slices.ContainsFunc(e.rows, func(other delivery.LedgerRow) bool { return other.Source == r.Source })
}

// again describes the delivery with the files, the date and the options that it had.
func (e entry) again(folder Folder) Arrival {
	a := Arrival{At: e.At, Options: delivery.Options{Delta: !e.IsFull, AsOf: e.DatedAt, IsUTC: true}}
	for _, r := range e.rows {
		a.Shares = append(a.Shares, delivery.Share{Source: r.Source, Paths: slice.Map(r.Files, folder.spelling)})
	}
	return a
}
