package model

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// Set is the sources that make one delivery together. A source that is in no other set is a set of its own.
type Set struct {
	ID      string   // set.Name; for a set that is not declared, the ID of the source that takes its files
	Members []*Table // the required ones first
}

// Takers lists the members that take files, which leaves out those that read the documents of another.
func (s *Set) Takers() []*Table {
	return slice.Filter(s.Members, func(t *Table) bool { return t.taker() == t })
}

// Receivers lists the members that a file goes to: those whose `files` it matches. Any other file goes to the member that
// the user has named, which may be nil. If that reads just a part of an archive or workbook, it goes to all that do.
func (s *Set) Receivers(file string, named *Table) ([]*Table, error) {
	takers := s.Takers()
	matching := slice.Filter(takers, func(t *Table) bool { return t.Arrival.Files.Matches(t.Arrival.Files.NameOf(file)) })
	sharing := slice.Filter(takers, func(t *Table) bool { return t.Source.Members+t.Source.Sheet != "" })
	switch {
	case len(matching) > 0 && len(takers) > 1:
		return matching, nil
	case named != nil && !slices.Contains(sharing, named):
		return []*Table{named}, nil
	case len(takers) == 1:
		return takers, nil
	case len(sharing) > 0:
		return sharing, nil
	}
	return nil, fmt.Errorf("%s matches the files setting of no source in %s; name its source instead of the set", filepath.Base(file), s.ID)
}

// taker is the source to which this one's files are delivered.
func (t *Table) taker() *Table {
	if t.Source.Document != nil {
		return t.Source.Document
	}
	return t
}

// FindSet finds a set by a name that a user has typed. If that is the name of one of its sources, it returns that too.
func (p *Project) FindSet(name string) (set *Set, named *Table, err error) {
	if source := p.Source(name); source != nil {
		return source.Set, source, nil
	}
	var names []string
	for _, t := range p.Tables {
		if t.Kind != SourceKind {
			continue
		}
		short, isDeclared := strings.CutPrefix(t.Set.ID, "set.")
		if strings.EqualFold(short, name) || strings.EqualFold(t.Set.ID, name) {
			return t.Set, nil, nil
		}
		if names = append(names, t.Name); isDeclared {
			names = append(names, short)
		}
	}
	return nil, nil, fmt.Errorf("there is no source %q%s", name, nearest(name, names))
}

// NamesFolder reports whether `files` or `members` has a folder such as region=*. Only those supply a column to documents.
func (t *Table) NamesFolder(name string) bool {
	patterns := "/" + strings.ReplaceAll(t.taker().Arrival.Files.Text, ", ", "\n/") + "\n/" + t.taker().Source.Members
	return regexp.MustCompile("(?i)/" + regexp.QuoteMeta(name) + "=.*/").MatchString(patterns)
}
