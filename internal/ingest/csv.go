package ingest

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	openQuote     = "A quote is opened but not closed."
	// escapeHint ends the message about a broken line that has a backslash before a quote.
	escapeHint = ` If the file writes a quote as \", set escape = '\'.`
)

// splitter cuts text into records. It reads RFC 4180 as encoding/csv does, but it keeps a stray quote as text,
// and after a quote that is never closed it goes back to the next line.
type splitter struct {
	separator string
	quote     string // empty: none
	escape    string // empty: none
	skipLines []*regexp.Regexp
	width     int // 0: not known yet
}

// records yields the records below a line. It takes the grid's width anew for each, since a later header may change it.
func (s splitter) records(w *window, below int, g *Grid) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for w.text != "" || !w.eof {
			if w.line > below {
				s.width = g.Width
			}
			record, err := s.next(w)
			switch {
			case err != nil:
				yield(Record{}, err)
				return
			case record.Line <= below, record.Fault == "" && allBlank(record.Fields):
			case !yield(record, nil):
				return
			}
		}
	}
}

// next consumes one record.
func (s splitter) next(w *window) (Record, error) {
	record, end, err := s.peek(w)
	if err != nil {
		return Record{}, err
	}
	if end > maxLine {
		return Record{}, fmt.Errorf("line %d is longer than the limit of %d MB", w.line, maxLine>>20)
	}
	record.Line, record.Raw = w.line, w.text[:end]
	if strings.HasPrefix(w.text[end:], "\r\n") {
		end++
	}
	w.consume(min(end+1, len(w.text)))
	return record, nil
}

// peek splits the record at the start of the window, which it extends as far as that takes.
func (s splitter) peek(w *window) (record Record, end int, err error) {
	// The two bytes after a record tell whether it has ended, and with which line end.
	needsMore := func(end int) bool { return err == nil && end+2 > len(w.text) && !w.eof && end <= maxLine }
	first := lineEnd(w.text)
	for ; needsMore(first); first = lineEnd(w.text) {
		err = w.grow()
	}
	if w.text, record.HasBOM = strings.CutPrefix(w.text, byteOrderMark); record.HasBOM {
		first -= len(byteOrderMark)
	}
	if line := w.text[:first]; isSeparatorLine(line) || s.skipLines != nil && isSkipped(line, s.skipLines) {
		if record.Fields, _, _ = s.split(line, first); record.Fields == nil {
			record.Fields = []Field{{Text: line}}
		}
		record.Skipped = true
		return record, first, err
	}
	fields, end, closed := s.split(w.text, first)
	for ; needsMore(end); fields, end, closed = s.split(w.text, first) {
		err = w.grow()
	}
	if !closed || end > first && s.joinsRows(w.text[:first], w.text[first:end], fields) {
		return Record{Fault: openQuote}, first, err
	}
	record.Fields = fields
	return record, end, err
}

// isSeparatorLine recognizes Excel's note of the separator, such as sep=; on a line of its own.
func isSeparatorLine(line string) bool {
	return strings.HasPrefix(line, "sep=") && utf8.RuneCountInString(line) == len("sep=;")
}

// split reads the record at the start of text, whose first line ends at text[first]. End is where it stopped.
func (s splitter) split(text string, first int) (fields []Field, end int, closed bool) {
	fields = make([]Field, 0, s.width)
	for at, limit := 0, first; ; at = end + len(s.separator) {
		var value string
		value, end, closed = s.field(text, at, limit)
		// Giving up on a runaway record keeps the time linear.
		if !closed || end > first && len(fields) > 2*s.width+1024 {
			return nil, end, false
		}
		fields = append(fields, Field{Text: value})
		if end > limit {
			limit = end + lineEnd(text[end:])
		}
		if end == limit || len(fields) > maxFields {
			return fields, limit, true
		}
	}
}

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
		end = s.skipBlanks(text, closing+len(s.quote))
		ends := end == len(text) || text[end] == '\n' || text[end] == '\r' || strings.HasPrefix(text[end:], s.separator)
		if ends && (!isGuarded || end <= limit) {
			return withoutGuard(s.unescape(text[inner:closing], true)), end, true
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
	return s.unescape(text[at:end], false), end, true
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

var controlEscapes = map[string]string{"n": "\n", "r": "\r", "t": "\t", "0": "\x00"}

// unescape resolves doubled quotes and escapes. An escape before any other character is text, as in C:\data.
func (s splitter) unescape(text string, isQuoted bool) string {
	if s.escape == "" || !strings.Contains(text, s.escape) {
		if !strings.Contains(text, s.quote) {
			return text
		}
		return strings.ReplaceAll(text, s.quote+s.quote, s.quote)
	}
	var value strings.Builder
	for text != "" {
		length := max(1, s.escapeLength(text))
		piece := text[:length]
		switch escaped, isEscape := strings.CutPrefix(piece, s.escape); {
		case isQuoted && strings.HasPrefix(text, s.quote):
			piece, length = s.quote, 2*len(s.quote)
		case !isEscape || escaped == "":
		case escaped == s.escape, escaped == s.quote, escaped == s.separator, escaped[0] == '\n', escaped[0] == '\r':
			piece = escaped
		case s.escape == `\` && controlEscapes[escaped] != "":
			piece = controlEscapes[escaped]
		}
		value.WriteString(piece)
		text = text[min(length, len(text)):]
	}
	return value.String()
}

var guardedText = regexp.MustCompile(`^="((?:[^"]|"")*)"$`)

// withoutGuard gives 00123 for ="00123".
func withoutGuard(value string) string {
	if strings.HasPrefix(value, `="`) {
		if parts := guardedText.FindStringSubmatch(value); parts != nil {
			return strings.ReplaceAll(parts[1], `""`, `"`)
		}
	}
	return value
}

func lineEnd(text string) int {
	for i := range len(text) {
		if c := text[i]; c == '\n' || c == '\r' {
			return i
		}
	}
	return len(text)
}
