package inbox

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/ingest"
)

// newFiles lists the deliveries that the files which have not been taken make, in order. The notes say which files have to wait.
func (s Set) newFiles() (fresh []Arrival, notes []string, err error) {
	taken := s.taken()
	type batch struct {
		source *model.Table
		at     time.Time
	}
	own := map[batch][]string{} // the files, taken or not
	var all []Arrival           // one for each file that is new
	for _, t := range s.Takers() {
		for _, file := range s.Folder.of(t.Arrival) {
			at, err := t.Arrival.Files.Date(file.Name)
			switch {
			case taken[file]:
			case err != nil:
				return nil, nil, err
			case at.After(s.Now):
				notes = append(notes, file.Name+" is dated in the future, and waits in the inbox.")
			default:
				all = append(all, Arrival{Shares: []delivery.Share{{Source: t, Paths: []string{file.Name}}}, At: at, file: file})
			}
			own[batch{t, at}] = append(own[batch{t, at}], file.Name)
		}
	}
	slices.SortStableFunc(all, s.compare)
	markers := s.markers()
	for len(all) > 0 {
		a := Arrival{At: all[0].At}
		for _, t := range s.Takers() {
			share, ofDate := delivery.Share{Source: t}, own[batch{t, a.At}]
			isNew := func(f Arrival) bool { return f.Shares[0].Source == t && f.At.Equal(a.At) }
			// A file that is sent again, or comes late, delivers its date again with the other files of that date.
			switch i := slices.IndexFunc(all, isNew); {
			case t.Arrival.Parts && ofDate != nil:
				share.Paths, all = slices.SortedFunc(slices.Values(ofDate), s.compareNames), slices.DeleteFunc(all, isNew)
			case i >= 0:
				share = all[i].Shares[0]
				all = slices.Delete(all, i, i+1)
				if t.Full && t.Scope == nil && !a.isUndated() && ofDate[0] != share.Paths[0] {
					a.Follows = ofDate[0]
				}
			case ofDate != nil && !a.isUndated():
				share.Paths = ofDate[:1]
			case t.IsOptional:
				continue
			default:
				return fresh, append(notes, fmt.Sprintf("the next delivery waits in the inbox for a file of %s.", t.ID())), nil
			}
			if name := unready(share, a.At, markers); name != "" {
				return fresh, append(notes, fmt.Sprintf("%s waits in the inbox for %s.", name, t.Arrival.Ready.Text)), nil
			}
			a.Shares = append(a.Shares, share)
		}
		fresh = append(fresh, a)
	}
	return fresh, notes, nil
}

// of lists a source's files by name. A marker is none of them.
func (f Folder) of(a model.Arrival) (files []*delivery.File) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if base := path.Base(name); a.Files.Matches(name) && !a.Ready.Matches(base) && (!a.Parts || ingest.MayHoldData(base)) {
			files = append(files, f[name]...)
		}
	}
	return files
}

// markers lists, by their folder, the files that the `ready` of some source matches. The names are in lower case.
func (s Set) markers() map[string][]string {
	markers := map[string][]string{}
	for name := range s.Folder {
		if slices.ContainsFunc(s.Members, func(t *model.Table) bool { return t.Arrival.Ready.Matches(path.Base(name)) }) {
			markers[path.Dir(name)] = append(markers[path.Dir(name)], name)
		}
	}
	return markers
}

// unready names a file that has no marker of its date, neither beside it nor in a folder above it.
func unready(share delivery.Share, at time.Time, markers map[string][]string) string {
	files, ready := share.Source.Arrival.Files, share.Source.Arrival.Ready
	return slice.Find(share.Paths, func(name string) bool {
		isItsMarker := func(marker string) bool {
			if date, _ := ready.Date(path.Base(marker)); ready.IsDated() {
				return date.Equal(at)
			}
			return ready.Matches(path.Base(marker)) && strings.HasPrefix(marker, strings.ToLower(files.UpToDate(name)))
		}
		for dir := strings.ToLower(name); dir != "."; {
			if dir = path.Dir(dir); slices.ContainsFunc(markers[dir], isItsMarker) {
				return false
			}
		}
		return ready.Text != ""
	})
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
