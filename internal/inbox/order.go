package inbox

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

var digits = regexp.MustCompile(`\d+`)

// compareNames goes by the list in `files` first. Then it ignores case and compares numbers by their value: part0, part2, Part10.
func (s Set) compareNames(a, b string) int {
	key := func(name string) string {
		return digits.ReplaceAllStringFunc(strings.ToLower(name), func(number string) string { return fmt.Sprintf("%040s", number) })
	}
	rank := func(name string) int {
		return slices.Max(slice.Map(s.Members, func(t *model.Table) int { return t.Arrival.Files.Index(name) }))
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(key(a), key(b)))
}

// compareDates puts the zero time, which stands for now, last.
func compareDates(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return b.Compare(a)
	}
	return a.Compare(b)
}

// pattern is the files setting of the first source. Those of the others have a date if it has one.
func (s Set) pattern() model.FilePattern { return s.Members[0].Arrival.Files }

// compare orders new files.
func (s Set) compare(a, b Arrival) int {
	order := compareDates(a.At, b.At)
	if s.Members[0].Arrival.ByTime {
		order = cmp.Or(order, a.file.Modified.Compare(b.file.Modified))
	}
	if order != 0 {
		return order
	}
	return s.compareNames(a.Name(), b.Name())
}

// precedes reports whether a file belongs before a delivery of the ledger.
func (s Set) precedes(a, old Arrival) bool {
	if a.isUndated() && s.goesByName() || a.At.Equal(old.At) {
		return s.pattern().Matches(old.Name()) && s.compareNames(a.Name(), old.Name()) < 0
	}
	return !a.isUndated() && a.At.Before(old.At)
}

// goesByName reports whether the order of the files depends on their names alone.
func (s Set) goesByName() bool {
	return !s.pattern().IsDated() && !s.Members[0].Arrival.ByTime && !s.Members[0].Arrival.Parts && !s.Members[0].IsAppended()
}

// putInTimeOrder moves each arrival to the day of the next, if that is earlier. It can date it so too: that is how a late file
// whose name has no date gets its place in the history.
func putInTimeOrder(queue []Arrival, setsDate bool) {
	for i := len(queue) - 2; i >= 0; i-- {
		if a, next := &queue[i], queue[i+1]; compareDates(a.At, next.At) > 0 {
			if a.At = next.At; setsDate {
				a.Options.AsOf, a.Options.IsUTC = next.Options.AsOf, true
			}
		}
	}
}

// Day holds what one run delivers, by the name of its queue.
type Day map[string][]Arrival

// Days splits queues by date. Arrivals without one come last, and pair up from the newest backwards. There is at least one day.
func Days(queues map[string][]Arrival) (days []Day) {
	dated := map[time.Time]Day{}
	var undated []Day // the newest first
	for name, queue := range queues {
		for i, a := range queue {
			if !a.isUndated() {
				if dated[a.At] == nil {
					dated[a.At] = Day{}
				}
				dated[a.At][name] = append(dated[a.At][name], a)
				continue
			}
			for len(undated) < len(queue)-i {
				undated = append(undated, Day{})
			}
			undated[len(queue)-i-1][name] = []Arrival{a}
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(dated), time.Time.Compare) {
		days = append(days, dated[at])
	}
	slices.Reverse(undated)
	if days = append(days, undated...); days == nil {
		return []Day{nil}
	}
	return days
}
