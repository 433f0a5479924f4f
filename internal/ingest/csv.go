package ingest

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// splitter cuts text into records. It reads RFC 4180 as encoding/csv does, but it keeps a stray quote as text,
// and after a quote that is never closed it goes back to the next line, unless it is told to trust the quotes.
type splitter struct {
	separator string
	quote     string // empty: none
	escape    string // empty: none
	multiline bool
	skipLines []*regexp.Regexp
	width     int // 0: not known yet

	unquoted, quoted *strings.Replacer // resolve the escapes in a field
}

// records emits the records below a line. It reads the grid's width again for each, since a later header may change it.
func (s splitter) records(w *window, below int, g *Grid, emit func(Record) error) error {
	for w.text != "" || !w.eof {
		if w.line > below {
			s.width = g.Width
		}
		record, end, err := s.peek(w)
		if err != nil {
			return err
		}
		if end > maxLine {
			return fmt.Errorf("line %d is longer than the limit of %d MB", w.line, maxLine>>20)
		}
		record.Line, record.Raw = w.line, w.text[:end]
		if strings.HasPrefix(w.text[end:], "\r\n") {
			end++
		}
		if w.consume(min(end+1, len(w.text))); record.Line > below && (record.Fault != "" || !allBlank(record.Fields)) {
			if err := emit(record); err != nil {
				return err
			}
		}
	}
	return nil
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
		if record.Fields, _ = s.split(line, first); record.Fields == nil {
			record.Fields = []Field{{Text: line}}
		}
		record.Skipped = true
		return record, first, err
	}
	for record.Fields, end = s.split(w.text, first); needsMore(end); record.Fields, end = s.split(w.text, first) {
		err = w.grow()
	}
	switch {
	case record.Fields == nil && s.trustsQuotes():
		return Record{Fault: openQuote}, end, err
	case record.Fields == nil:
		return Record{Fault: openQuote}, first, err
	case end > first && !s.multiline && len(record.Fields) == s.width && s.mayJoinRows(w.text[:end]):
		return Record{Fault: strayQuotes}, end, err
	}
	return record, end, err
}

// trustsQuotes is false above the header, where a title's stray quote would swallow it.
func (s splitter) trustsQuotes() bool { return s.multiline && s.width > 0 }

// isSeparatorLine recognizes Excel's separator hint, such as sep=; on a line of its own.
func isSeparatorLine(line string) bool {
	return strings.HasPrefix(line, "sep=") && utf8.RuneCountInString(line) == len("sep=;")
}

// split reads the record at the start of text, whose first line ends at text[first]. End is where it stopped.
// There are no fields if a quote is not properly closed.
func (s splitter) split(text string, first int) (fields []Field, end int) {
	fields = make([]Field, 0, s.width)
	isBroken := false
	for at, limit := 0, first; ; at = end + len(s.separator) {
		var value string
		var closed bool
		value, end, closed = s.field(text, at, limit)
		if !closed && s.trustsQuotes() {
			end, isBroken = s.brokenFieldEnd(text, at), true
		} else if !closed || !s.trustsQuotes() && end > first && len(fields) > 2*s.width+1024 {
			return nil, end // giving up on a runaway record keeps the time linear
		}
		fields = append(fields, Field{Text: value})
		if end > limit {
			limit = end + lineEnd(text[end:])
		}
		if end == limit || len(fields) > maxFields {
			if isBroken {
				fields = nil
			}
			return fields, limit
		}
	}
}

func lineEnd(text string) int {
	for i := range len(text) {
		if c := text[i]; c == '\n' || c == '\r' {
			return i
		}
	}
	return len(text)
}
