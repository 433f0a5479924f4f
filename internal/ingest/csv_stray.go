package ingest

import "strings"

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
