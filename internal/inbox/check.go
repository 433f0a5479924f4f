package inbox

import (
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/internal/filedate"
)

// checkOrder fails if new files go by name, and that order is in doubt.
func (s Set) checkOrder(fresh []Arrival) error {
	if !s.goesByName() || fresh == nil {
		return nil
	}
	var names []string
	for _, r := range s.Ledger {
		for _, file := range r.Files {
			if (r.State == "processed" || r.State == "pending") && s.pattern().Matches(file.Name) {
				names = append(names, file.Name)
			}
		}
	}
	first, last := fresh[0].Name(), slices.MaxFunc(append(names, ""), s.compareNames)
	isNew := map[string]bool{}
	for _, a := range fresh {
		names, isNew[a.Name()] = append(names, a.Name()), true
	}
	slices.SortFunc(names, s.compareNames)
	hint := `write a date into files, as in "name_{yyyyMMdd}.csv", or order = "arrival" if the names mean nothing`
	if pattern, found := filedate.AddTo(s.pattern().Text, names); found {
		hint = fmt.Sprintf(`write files = %q to date them, or order = "arrival" if the names mean nothing`, pattern.Text)
		for i, name := range names[1:] {
			before, _ := pattern.Date(names[i]) // every name has a date under this pattern
			if at, _ := pattern.Date(name); at.Before(before) && (isNew[name] || isNew[names[i]]) {
				return fmt.Errorf("the dates in %s and %s are not in the same order as the names; %s", names[i], name, hint)
			}
		}
	}
	if s.compareNames(first, last) < 0 {
		return fmt.Errorf("%s is new or has changed, but sorts before %s, which is already loaded; %w. "+
			"Insert it at its place with --replay, or %s", first, last, errEarly, hint)
	}
	return nil
}
