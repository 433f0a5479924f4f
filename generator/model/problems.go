package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
