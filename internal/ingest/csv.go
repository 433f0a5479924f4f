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

// records yields the records below a line. It reads the grid's width again for each, since a later header may change it.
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
	if line := w.text[:first]; IsSeparatorLine(line) || s.skipLines != nil && isSkipped(line, s.skipLines) {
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

// IsSeparatorLine recognizes Excel's separator hint, such as sep=; on a line of its own.
func IsSeparatorLine(line string) bool {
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

func lineEnd(text string) int {
	for i := range len(text) {
		if c := text[i]; c == '\n' || c == '\r' {
			return i
		}
	}
	return len(text)
}
