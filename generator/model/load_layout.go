package model

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// setLayout resolves the settings that describe the layout of a source's files.
func (l *loader) setLayout(t *Table, spec *sourceSpec, at place) {
	s := &t.Source
	s.SkipFooter, s.Sheet, s.Members, s.MaxUnpackedMB = spec.SkipFooter, spec.Sheet, spec.Members, or(spec.MaxUnpackedMB, 0)
	s.Files, s.IsFixedWidth = t.Arrival.Files, t.Format == Fixed
	l.setDialect(s, spec, at)
	l.setHeader(t, spec.Header, at.key("header"))
	if s.SkipFooter < 0 {
		l.errorf(at.key("skip_footer"), "must not be negative")
	}
	if limit := or(spec.MaxUnpackedMB, 1); limit < 1 || limit > 1<<30 {
		l.errorf(at.key("max_unpacked_mb"), "must be from 1 to %d", 1<<30)
	}
	if _, err := path.Match(s.Members, ""); err != nil {
		l.errorf(at.key("members"), "must be a file name; * and ? are wildcards")
	}
	for _, pattern := range spec.SkipLines {
		s.SkipLines = append(s.SkipLines, l.linePattern(pattern, at.key("skip_lines")))
	}
	if at.key("footer").isSet() {
		s.Footer = l.linePattern(spec.Footer, at.key("footer"))
	}
	if s.Footer != nil && slices.ContainsFunc(s.Footer.SubexpNames(), func(name string) bool { return name != "" && name != FooterRows }) {
		l.errorf(at.key("footer"), `the only named group allowed is the row count, as in (?P<rows>\d+)`)
	}
}

// linePattern returns nil for a pattern that does not compile.
func (l *loader) linePattern(pattern string, at place) *regexp.Regexp {
	compiled, err := regexp.Compile(pattern)
	switch {
	case err != nil:
		l.errorf(at, "%v", err)
	case compiled.MatchString("") && compiled.MatchString("\x00"):
		l.errorf(at, "%q matches every line; anchor it with ^ and $", pattern)
	}
	return compiled
}

func (l *loader) setDialect(s *Source, spec *sourceSpec, at place) {
	s.Separator, s.Escape, s.Multiline = or(spec.Separator, ""), spec.Escape, spec.Multiline
	if spec.Quote != nil {
		s.Quote = or(spec.Quote.Character, "")
		s.NoQuote = !or(spec.Quote.Present, s.Quote != "")
	}
	for key, character := range map[string]string{"quote": s.Quote, "escape": s.Escape} {
		if utf8.RuneCountInString(character) > 1 || strings.ContainsAny(character, " \r\n") {
			l.errorf(at.key(key), "must be one character other than a blank or a line end")
		}
	}
	if s.Escape != "" && s.Escape == s.QuoteCharacter() {
		l.errorf(at.key("escape"), "a doubled quote is read without this setting; remove it")
	}
	if spec.Separator != nil {
		l.check(s.CheckSeparator(), at.key("separator"))
	}
}

func (l *loader) setHeader(t *Table, spec *headerSpec, at place) {
	s := &t.Source
	s.NoHeader = t.Format == Fixed
	if spec == nil {
		return
	}
	s.NoHeader, s.HeaderLines = !or(spec.Present, true), spec.Lines
	if spec.Line != nil {
		s.HeaderLines = []int{*spec.Line}
	}
	if spec.Present == nil && (len(s.HeaderLines) == 0 || s.HeaderLines[0] < 1) {
		l.errorf(at, "lines count from 1; write header = false for a file without a header")
	}
	if !slices.IsSorted(s.HeaderLines) || len(slices.Compact(slices.Clone(s.HeaderLines))) < len(s.HeaderLines) {
		l.errorf(at, "list the lines from the top down, as in header = [1, 2]")
	}
}
