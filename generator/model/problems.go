package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/etlgen/etlgen/generator/slice"
)

// Problem is one mistake in the metadata.
type Problem struct {
	File    string
	Line    int
	Message string
}

// Problems is every mistake found, in the order of files and lines.
type Problems []Problem

func (p Problems) Error() string {
	line := func(p Problem) string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }
	return strings.Join(slice.Map(p, line), "\n")
}

// errorf reports a mistake, unless it is only a consequence of a value that could not be decoded.
func (l *loader) errorf(at place, format string, args ...any) {
	for p := &at; p != nil; p = p.parent {
		if l.undecoded[p.path()] {
			return
		}
	}
	l.report(at.file.name, at.line(), at.String()+": "+fmt.Sprintf(format, args...))
}

// check reports an error, if there is one.
func (l *loader) check(err error, at place) {
	if err != nil {
		l.errorf(at, "%v", err)
	}
}

func (l *loader) report(file string, line int, message string) {
	l.problems = append(l.problems, Problem{l.display(file), line, message})
}

func (l *loader) display(file string) string {
	return filepath.ToSlash(filepath.Join(l.folderName, file))
}

// where gives a place's file and line, for a message that refers to it.
func (l *loader) where(at place) string {
	return fmt.Sprintf("%s:%d", l.display(at.file.name), at.line())
}

func (l *loader) err() error {
	if len(l.problems) == 0 {
		return nil
	}
	slices.SortFunc(l.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(l.problems)
}

const (
	maxChoices     = 8 // a list up to this long is shown whole
	maxSuggestions = 3
)

// nearest ends a message about an unknown name. It offers the valid name of which this is a misspelling, or else all
// valid names if they are few, or else the most similar ones.
func nearest(name string, valid []string) string {
	if len(valid) == 0 {
		return "; none is declared"
	}
	name = strings.ToLower(name)
	distance := func(candidate string) int { return levenshtein.ComputeDistance(name, strings.ToLower(candidate)) }
	ranked := slices.SortedStableFunc(slices.Values(valid), func(a, b string) int { return distance(a) - distance(b) })
	switch {
	case distance(ranked[0]) <= max(2, len(name)/3):
		return "; did you mean " + strconv.Quote(ranked[0]) + "?"
	case len(valid) <= maxChoices:
		return "; use one of: " + strings.Join(valid, ", ")
	}
	slices.SortStableFunc(ranked, func(a, b string) int {
		return sharedTriples(name, strings.ToLower(b)) - sharedTriples(name, strings.ToLower(a))
	})
	return "; the nearest names are " + strings.Join(ranked[:maxSuggestions], ", ")
}

// sharedTriples counts the three-letter sequences of a that also occur in b. It finds key for primary_key, which edit distance misses.
func sharedTriples(a, b string) (count int) {
	for i := 0; i+3 <= len(a); i++ {
		if strings.Contains(b, a[i:i+3]) {
			count++
		}
	}
	return count
}
