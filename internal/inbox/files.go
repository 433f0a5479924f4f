package inbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/delivery"
)

// newFiles lists the deliveries that the files which have not been taken make, in order. The notes say which files have to wait.
func (s Set) newFiles() (fresh []Arrival, notes []string, err error) {
	taken := s.taken()
	own := map[*model.Table][]Arrival{} // one for each file, taken or not
	var all []Arrival                   // one for each file that is new
	for _, t := range s.Takers() {
		for _, name := range slices.Sorted(maps.Keys(s.Folder)) {
			for _, file := range s.Folder[name] {
				at, err := t.Arrival.Files.Date(file.Name)
				a := Arrival{Shares: []delivery.Share{{Source: t, Paths: []string{file.Name}}}, At: at, file: file}
				switch {
				case !t.Arrival.Files.Matches(name):
				case taken[file]:
					own[t] = append(own[t], a)
				case err != nil:
					return nil, nil, err
				case at.After(s.Now):
					notes = append(notes, file.Name+" is dated in the future, and waits in the inbox.")
				default:
					all, own[t] = append(all, a), append(own[t], a)
				}
			}
		}
	}
	slices.SortStableFunc(all, s.compare)
	for len(all) > 0 {
		a := Arrival{At: all[0].At}
		for _, t := range s.Takers() {
			// A file that is sent again, or comes late, delivers its date again with the other files of that date.
			isPart := func(f Arrival) bool { return f.Shares[0].Source == t && f.At.Equal(a.At) }
			if i := slices.IndexFunc(all, isPart); i >= 0 {
				a.Shares, all = append(a.Shares, all[i].Shares...), slices.Delete(all, i, i+1)
			} else if i := slices.IndexFunc(own[t], isPart); i >= 0 && !a.isUndated() {
				a.Shares = append(a.Shares, own[t][i].Shares...)
			} else if !t.IsOptional {
				return fresh, append(notes, fmt.Sprintf("the next delivery waits in the inbox for a file of %s.", t.ID())), nil
			}
		}
		fresh = append(fresh, a)
	}
	return fresh, notes, nil
}

// taken finds the files whose last delivery had the same content, whatever happened to that delivery:
// one that was discarded, superseded or undone must not come back.
func (s Set) taken() map[*delivery.File]bool {
	seen, taken := map[string]bool{}, map[*delivery.File]bool{}
	for _, r := range slices.Backward(s.Ledger) {
		for _, old := range r.Files {
			if !seen[old.Name] {
				seen[old.Name], taken[s.Folder.find(old)] = true, true
			}
		}
	}
	return taken
}

// missing names a file of a delivery that is not in the folder. Unless it may have changed, it must have the same content.
func (f Folder) missing(e entry, mayHaveChanged bool) string {
	for _, old := range e.Files {
		if f.find(old) == nil && (!mayHaveChanged || f[strings.ToLower(old.Name)] == nil) {
			return old.Name
		}
	}
	if e.Files == nil {
		return e.Name()
	}
	return ""
}
