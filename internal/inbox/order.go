package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// place is where a delivery stands among the others: by its time where both have one, else by its name.
type place struct {
	name string
	at   time.Time
}

func (p place) compare(other place) int {
	if p.at.IsZero() || other.at.IsZero() {
		return compareNames(p.name, other.name)
	}
	return p.at.Compare(other.at)
}

// placeOf prefers the date in a name to the stored time, which is in UTC and would not compare with that of a new file.
func placeOf(t *model.Table, r ingest.LedgerEntry) place {
	p := place{name: fmt.Sprint("delivery ", r.ID), at: cmp.Or(r.AsOf, r.DatedAt)}
	if r.Files != nil {
		p.name = r.Files[0].Name
	}
	if at, err := t.Arrival.Files.Date(p.name); err == nil && !at.IsZero() && at.Sub(p.at).Abs() < 15*time.Hour {
		p.at = at
	}
	return p
}

var collators = sync.Pool{New: func() any { return collate.New(language.Und, collate.Numeric, collate.IgnoreCase) }}

// compareNames sorts as a file manager does, part2 before part10.
func compareNames(a, b string) int {
	collator := collators.Get().(*collate.Collator)
	defer collators.Put(collator)
	return collator.CompareString(a, b)
}

// Check refuses an inbox whose files cannot be taken, or not in an order that is certain to be right.
func (in *Folder) Check() error {
	for _, r := range in.ledger {
		if r.State == "requeued" && !r.IsIn(in.dir) {
			return fmt.Errorf("a replay has undone %s, which is no longer in the inbox as it was; put it back, or drop it with `etlgen discard`",
				placeOf(in.table, r).name)
		}
	}
	for _, a := range in.Arrivals {
		if _, err := in.table.Arrival.Files.Date(a.name); err != nil {
			return err
		}
	}
	if err := in.checkDates(); err != nil {
		return err
	}
	if early, last := in.outOfOrder(); early != "" {
		return fmt.Errorf("%s is new or has changed, but sorts before %s, which was taken already; as it is, it would become the present. "+
			`Sort it in with --replay, or write %sorder = "arrival" if the names mean nothing`, early, last, in.datedHint())
	}
	return nil
}

// goesByName reports whether only the names tell in which order the files belong.
func (in *Folder) goesByName() bool {
	return !in.table.Arrival.Files.IsDated() && !in.table.Arrival.ByTime && !in.table.IsAppended()
}

// takenNames lists the files of the inbox's pattern that the history holds or is about to.
func (in *Folder) takenNames() (names []string) {
	for _, r := range in.ledger {
		for _, f := range r.Files {
			if (r.State == "processed" || r.State == "pending") && in.table.Arrival.Files.Matches(f.Name) {
				names = append(names, f.Name)
			}
		}
	}
	return names
}

func (in *Folder) newNames() (names []string) {
	for _, a := range in.Arrivals {
		if a.at.IsZero() {
			names = append(names, a.name)
		}
	}
	return names
}

// outOfOrder finds a new file that sorts before the last one taken.
func (in *Folder) outOfOrder() (early, last string) {
	taken, fresh := in.takenNames(), in.newNames()
	if !in.goesByName() || taken == nil || fresh == nil {
		return "", ""
	}
	if last = slices.MaxFunc(taken, compareNames); compareNames(fresh[0], last) < 0 {
		return fresh[0], last
	}
	return "", ""
}

// checkDates refuses names whose dates do not sort as they do, such as 30.11.2024 and 01.12.2024.
func (in *Folder) checkDates() error {
	if !in.goesByName() {
		return nil
	}
	names := slices.Concat(in.takenNames(), in.newNames())
	pattern, found := datedPattern(in.table.Arrival.Files.Text, names)
	if !found {
		return nil
	}
	dates := map[string]time.Time{}
	for _, name := range names {
		dates[name], _ = pattern.Date(name) // datedPattern has read them all
	}
	for _, fresh := range in.newNames() {
		for _, other := range names {
			if dates[fresh].Compare(dates[other])*compareNames(fresh, other) < 0 {
				return fmt.Errorf(`the dates in %s and %s do not sort as the names do; write %sorder = "arrival" if the names mean nothing`,
					fresh, other, in.datedHint())
			}
		}
	}
	return nil
}

func (in *Folder) datedHint() string {
	if pattern, found := datedPattern(in.table.Arrival.Files.Text, slices.Concat(in.takenNames(), in.newNames())); found {
		return fmt.Sprintf("files = %q to date them, or ", pattern.Text)
	}
	return `a date into files, as in "name_{yyyyMMdd}.csv", or `
}

// datedPattern finds the plainest change to a pattern under which all names have a likely date.
func datedPattern(text string, names []string) (model.FilePattern, bool) {
	for _, format := range nameDateFormats() {
		for _, around := range []string{"{%s}", "*{%s}", "{%s}*", "*{%s}*"} {
			pattern, err := model.ParseFilePattern(strings.Replace(text, "*", fmt.Sprintf(around, format), 1))
			if err == nil && !slices.ContainsFunc(names, func(name string) bool {
				at, err := pattern.Date(name)
				return err != nil || at.Year() < 1990 || at.Year() > 2099
			}) {
				return pattern, true
			}
		}
	}
	return model.FilePattern{}, false
}

// nameDateFormats lists the ways in which people put a date into a name, the likeliest first.
func nameDateFormats() (formats []string) {
	for _, fields := range []string{"yyyy MM dd", "dd MM yyyy", "MM dd yyyy", "d M yyyy", "M d yyyy", "dd MMM yyyy", "yyyy MM",
		"MM yyyy", "MMM yyyy"} {
		for _, separator := range []string{"-", ".", "_", " ", ""} {
			if separator != "" || !slices.Contains(strings.Fields(fields), "d") {
				formats = append(formats, strings.ReplaceAll(fields, " ", separator))
			}
		}
	}
	return append(formats, "dd.MM.yy")
}
