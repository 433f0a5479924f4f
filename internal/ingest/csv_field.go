package ingest

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// field reads the field that starts at text[at], on a line that ends at text[limit].
func (s splitter) field(text string, at, limit int) (value string, end int, closed bool) {
	open := s.skipBlanks(text, at)
	// To keep Excel from dropping leading zeros, exports write ="00123".
	isGuarded := s.quote == `"` && strings.HasPrefix(text[open:], `="`) && s.separator[0] != '='
	if isGuarded {
		open++
	}
	if s.quote == "" || !strings.HasPrefix(text[open:], s.quote) {
		return s.unquotedField(text, at, limit)
	}
	inner := open + len(s.quote)
	closing := s.closingQuote(text, inner)
	if closing >= 0 {
		var ends bool
		if end, ends = s.endAfter(text, closing); ends && (!isGuarded || end <= limit) {
			return unguard(s.quoted.Replace(text[inner:closing])), end, true
		}
	}
	value, plainEnd, _ := s.unquotedField(text, at, limit)
	switch {
	case isGuarded, 0 <= closing && closing < plainEnd && text[closing-1] != '\\':
		// The quotes are part of the text, as in: "Big" wheel.
		return value, plainEnd, true
	case closing < 0:
		return "", len(text), false
	}
	return "", min(end+len(s.separator), len(text)), false
}

// endAfter skips the quote at text[quote] and the blanks after it, and reports whether a field ends there.
func (s splitter) endAfter(text string, quote int) (end int, ends bool) {
	end = s.skipBlanks(text, quote+len(s.quote))
	return end, end == len(text) || text[end] == '\n' || text[end] == '\r' || strings.HasPrefix(text[end:], s.separator)
}

func (s splitter) unquotedField(text string, at, limit int) (value string, end int, closed bool) {
	end = limit
	if i := strings.Index(text[at:limit], s.separator); i >= 0 {
		end = at + i
	}
	if s.escape == "" || !strings.Contains(text[at:end], s.escape) {
		return text[at:end], end, true
	}
	for end = at; end < len(text) && text[end] != '\n' && text[end] != '\r' && !strings.HasPrefix(text[end:], s.separator); {
		end += max(1, s.escapeLength(text[end:]))
	}
	if text[at:end] == s.escape+"N" {
		return "", end, true // NULL, as MySQL and PostgreSQL write it
	}
	return s.unquoted.Replace(text[at:end]), end, true
}

func (s splitter) skipBlanks(text string, at int) int {
	for at < len(text) && text[at] == ' ' && s.separator[0] != ' ' {
		at++
	}
	return at
}

// closingQuote finds the first quote from text[at] on that is neither doubled nor escaped. It is -1 if there is none.
func (s splitter) closingQuote(text string, at int) int {
	for {
		var i int
		if s.escape == "" {
			i = strings.Index(text[at:], s.quote)
		} else {
			i = strings.IndexAny(text[at:], s.quote+s.escape)
		}
		if i < 0 {
			return -1
		}
		switch at += i; {
		case !strings.HasPrefix(text[at:], s.quote):
			at += s.escapeLength(text[at:])
		case strings.HasPrefix(text[at+len(s.quote):], s.quote):
			at += 2 * len(s.quote)
		default:
			return at
		}
	}
}

// escapeLength is the length of the escape at the start of text, with what it escapes. It is 0 if there is none.
func (s splitter) escapeLength(text string) int {
	rest, isEscape := strings.CutPrefix(text, s.escape)
	switch {
	case !isEscape:
		return 0
	case strings.HasPrefix(rest, "\r\n"):
		return len(s.escape) + len("\r\n")
	case strings.HasPrefix(rest, s.separator):
		return len(s.escape) + len(s.separator)
	}
	_, size := utf8.DecodeRuneInString(rest)
	return len(s.escape) + size
}

// withReplacers prepares the splitter for its escapes. An escape before any other character is text, as in C:\data.
func (s splitter) withReplacers() splitter {
	var pairs []string
	for _, escaped := range []string{s.escape, s.quote, s.separator, "\n", "\r"} {
		if s.escape != "" && escaped != "" {
			pairs = append(pairs, s.escape+escaped, escaped)
		}
	}
	if s.escape == `\` {
		pairs = append(pairs, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\0`, "\x00")
	}
	s.unquoted, s.quoted = strings.NewReplacer(pairs...), strings.NewReplacer(append(pairs, s.quote+s.quote, s.quote)...)
	return s
}

var guardedText = regexp.MustCompile(`^="((?:[^"]|"")*)"$`)

// unguard turns ="00123", which makes Excel keep a value as text, into 00123. Other values stay as they are.
func unguard(value string) string {
	if strings.HasPrefix(value, `="`) {
		if parts := guardedText.FindStringSubmatch(value); parts != nil {
			return strings.ReplaceAll(parts[1], `""`, `"`)
		}
	}
	return value
}

// Why a record with a misplaced quote is malformed.
const (
	openQuote   = "A quote is opened but not closed."
	strayQuotes = "These lines are one row with a quoted line end, or several rows between two stray quotes. " +
		"If the file's quotes can be trusted, set multiline = true."
	// escapeHint ends the message about a broken line that has a backslash before a quote.
	escapeHint = ` If the file writes a quote as \", set escape = '\'.`
)

// mayJoinRows reports whether most lines of a record are whole rows by themselves.
func (s splitter) mayJoinRows(record string) bool {
	lines, rows := 0, 0
	for line := range strings.FieldsFuncSeq(record, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if lines++; s.countFields(line) == s.width {
			rows++
		}
	}
	return 2*rows > lines
}

// countFields splits one line by itself, in which a quote that is not closed is text.
func (s splitter) countFields(line string) int {
	for count, at := 1, 0; ; count++ {
		_, end, closed := s.field(line, at, len(line))
		if !closed {
			_, end, _ = s.unquotedField(line, at, len(line))
		}
		if end == len(line) || count > s.width {
			return count
		}
		at = end + len(s.separator)
	}
}

// brokenFieldEnd passes over the quotes within the field at text[at], up to one that can close it.
func (s splitter) brokenFieldEnd(text string, at int) int {
	for quote := at + strings.Index(text[at:], s.quote); ; {
		if quote = s.closingQuote(text, quote+len(s.quote)); quote < 0 {
			return len(text)
		}
		if end, ends := s.endAfter(text, quote); ends {
			return end
		}
	}
}
