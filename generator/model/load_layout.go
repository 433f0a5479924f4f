package model

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// setLayout enters how the rows of a source stand in its files.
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
		l.errorf(at.key("members"), "must be a file name, in which * and ? stand for any characters")
	}
	for _, pattern := range spec.SkipLines {
		s.SkipLines = append(s.SkipLines, l.linePattern(pattern, at.key("skip_lines")))
	}
	if at.key("footer").isSet() {
		s.Footer = l.linePattern(spec.Footer, at.key("footer"))
	}
	if s.Footer != nil && slices.ContainsFunc(s.Footer.SubexpNames(), func(name string) bool { return name != "" && name != FooterRows }) {
		l.errorf(at.key("footer"), `only the number of rows can be checked; name its group as in (?P<rows>\d+), and no other`)
	}
}

// linePattern is nil for a pattern that is wrong.
func (l *loader) linePattern(pattern string, at place) *regexp.Regexp {
	compiled, err := regexp.Compile(pattern)
	switch {
	case err != nil:
		l.errorf(at, "%v", err)
	case compiled.MatchString("") && compiled.MatchString("\x00"):
		l.errorf(at, "%q matches every line; tie it to the line's ends with ^ and $", pattern)
	}
	return compiled
}

func (l *loader) setDialect(s *Source, spec *sourceSpec, at place) {
	s.Separator, s.Escape = or(spec.Separator, ""), spec.Escape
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
		if err := s.CheckSeparator(); err != nil {
			l.errorf(at.key("separator"), "%v", err)
		}
	}
}

// QuoteCharacter is empty for files without quotes.
func (s Source) QuoteCharacter() string {
	if s.Quote == "" && !s.NoQuote {
		return `"`
	}
	return s.Quote
}

// CheckSeparator says why Separator cannot split a line.
func (s Source) CheckSeparator() error {
	switch {
	case s.Separator == `\t`:
		return errors.New(`a tab is "\t" in double quotes`)
	case s.Separator == "" || strings.ContainsAny(s.Separator, "\r\n"+s.QuoteCharacter()+s.Escape):
		return errors.New("must be text without the quote, the escape or a line end")
	}
	return nil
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

var (
	spanForm = regexp.MustCompile(`^\s*(\d{1,8})(?:\s*-\s*(\d{1,8}))?\s*$`)
	cellForm = regexp.MustCompile(`^#cell\(\s*(\d{1,3})\s*,(.*)\)$`)
)

// parseSpan reads 9-28 or 9. It gives the zero Span for anything else.
func parseSpan(text string) Span {
	parts := spanForm.FindStringSubmatch(text)
	if parts == nil {
		return Span{}
	}
	first, _ := strconv.Atoi(parts[1])
	last, err := strconv.Atoi(parts[2])
	if err != nil {
		last = first
	}
	if first < 1 || last < first {
		return Span{}
	}
	return Span{first, last}
}

// placeColumn enters a source column's `from`.
func (l *loader) placeColumn(t *Table, c *Column, from *fromSpec, at place) {
	switch {
	case from == nil && t.Format == Fixed:
		l.errorf(at, `give the column's characters, as in from = "9-28"`)
	case from == nil && t.Source.NoHeader:
		c.Position = len(t.Columns)
	case from == nil:
	case from.Position != nil && t.Format == Fixed:
		l.errorf(at.key("from"), `give the first and the last character, as in from = "9-28"`)
	case from.Position != nil:
		if c.Position = *from.Position; c.Position < 1 || !t.Format.IsRowFile() {
			l.errorf(at.key("from"), "a position counts from 1, and only CSV files and workbooks have one")
		}
	case from.Name != nil:
		l.placeByName(t, c, *from.Name, at.key("from"))
	case len(from.Headers) == 0 || len(from.Headers) > len(t.Source.HeaderLines) || t.Format == Fixed:
		l.errorf(at.key("from"), "a list names one cell for each row of the header; list those rows, as in header = [1, 2]")
	default:
		last := len(from.Headers) - 1
		c.Groups, c.From = from.Headers[:last], from.Headers[last]
	}
}

func (l *loader) placeByName(t *Table, c *Column, name string, at place) {
	c.From = name
	switch {
	case name == FromFile || name == FromOrdinal:
	case name == FromSheet && t.Format.IsRowFile():
		if t.Format != XLSX && t.Format != CSV {
			l.errorf(at, "only a workbook has sheets")
		}
	case strings.HasPrefix(name, "#cell(") && t.Format.IsRowFile():
		l.placeCell(t, c, at)
	case t.Format == Fixed:
		if c.Span = parseSpan(name); c.Span == (Span{}) {
			l.errorf(at, `give the first and the last character, counted from 1, as in from = "9-28"`)
		}
	case strings.TrimSpace(name) == "" || t.Source.NoHeader:
		l.errorf(at, "without a header to match, give the column's position, as in from = 3")
	}
}

func (l *loader) placeCell(t *Table, c *Column, at place) {
	var span Span
	if parts := cellForm.FindStringSubmatch(c.From); parts != nil {
		c.CellRow, _ = strconv.Atoi(parts[1])
		span = parseSpan(parts[2])
	}
	switch {
	case t.Format == Parquet:
		l.errorf(at, "a Parquet file has nothing above its rows")
	case c.CellRow == 0 || span == Span{} || t.Format != Fixed && span.Last > span.First:
		l.errorf(at, "give the row and the column from 1, as in #cell(1,13), or in a fixed-width file the characters, as in #cell(1,3-10)")
	case t.Format == Fixed:
		c.Span = span
	default:
		c.Position = span.First
	}
}

// setUnpivot resolves `unpivot`, once the columns are there.
func (l *loader) setUnpivot(t *Table, spec *sourceSpec, at place) {
	if spec.Unpivot == nil {
		return
	}
	if t.Source.NoHeader {
		l.errorf(at, "needs a header, from which the names come")
	}
	if names := len(spec.Unpivot.Name); names > 1 && names != len(t.Source.HeaderLines) {
		l.errorf(at.key("name"), "name one column, or one for each row of the header")
	}
	names := l.findColumns(t, spec.Unpivot.Name, at.key("name"))
	values := l.findColumns(t, []string{spec.Unpivot.Value}, at.key("value"))
	if len(names) == 0 || len(values) == 0 {
		return
	}
	t.Source.Unpivot = &Unpivot{Names: names, Value: values[0]}
	for _, c := range slices.Concat(names, values) {
		if c.Unpivoted || spec.Columns[slices.Index(t.Columns, c)].From != nil {
			l.errorf(at, "%s gets its values here, so it has no `from` and is named once", c.Name)
		}
		c.Unpivoted = true
	}
}
