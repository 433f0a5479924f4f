package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// window is the part of a file's text that has been decoded but not yet consumed.
type window struct {
	text string
	line int  // the line on which text starts
	eof  bool // nothing follows text

	lastLine LastLine // of what has been decoded
	decoded  io.Reader
	encoding string
	utf8     utf8Check
}

// newWindow decodes r by its byte-order mark, else by the named encoding, else as UTF-8.
func newWindow(r *bufio.Reader, name string) (*window, error) {
	start, _ := r.Peek(4096)
	switch {
	case bytes.HasPrefix(start, []byte(byteOrderMark)):
		name = "UTF-8"
		_, _ = r.Discard(len(byteOrderMark)) // it has been peeked at
	case bytes.HasPrefix(start, []byte("\xFF\xFE")), bytes.HasPrefix(start, []byte("\xFE\xFF")):
		name = "UTF-16"
	}
	w := &window{line: 1, encoding: cmp.Or(name, "UTF-8")}
	charset, err := htmlindex.Get(w.encoding)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q", name)
	}
	w.decoded, w.utf8.isRequired = r, charset == unicode.UTF8
	if canonical, _ := htmlindex.Name(charset); !strings.HasPrefix(canonical, "utf-16") {
		if bytes.Count(start, []byte{0}) > len(start)/4 {
			return nil, errors.New(`this is not text, or it is UTF-16 without a byte-order mark, which needs encoding = "utf-16le" or "utf-16be"`)
		}
		w.decoded = transform.NewReader(r, &w.utf8)
	}
	if !w.utf8.isRequired {
		w.decoded = transform.NewReader(w.decoded, unicode.BOMOverride(charset.NewDecoder()))
	}
	return w, nil
}

// DecodeText decodes a whole file as a delivered one: by its byte-order mark, else by the named encoding, else as UTF-8.
func DecodeText(content []byte, encoding string) (string, error) {
	w, err := newWindow(bufio.NewReader(bytes.NewReader(content)), encoding)
	if err != nil {
		return "", err
	}
	err = w.extend(math.MaxInt)
	return w.text, err
}

// grow decodes more text. It doubles a large window, so that a long record is split only a few times.
func (w *window) grow() error { return w.extend(max(256<<10, min(len(w.text), maxLine/4))) }

// extend decodes up to n more bytes.
func (w *window) extend(n int) error {
	var text strings.Builder
	text.Grow(len(w.text) + min(n, 1<<20))
	text.WriteString(w.text)
	_, err := io.CopyN(&text, w.decoded, int64(n))
	w.text = text.String()
	w.lastLine = w.lastLine.after(w.text)
	valid := w.text
	if !w.utf8.isRequired { // other decoders mark invalid bytes rather than failing
		valid, _, _ = strings.Cut(w.text, "\uFFFD")
	}
	switch w.eof = errors.Is(err, io.EOF); {
	case errors.Is(err, errCutCharacter):
		return fmt.Errorf("%w on line %d; have it sent again, or name its encoding if it is not UTF-8", err, w.line+lineEnds(valid))
	case errors.Is(err, encoding.ErrInvalidUTF8), len(valid) < len(w.text):
		return cmp.Or(w.misread(), error(EncodingError{w.line + lineEnds(valid), w.encoding}))
	case w.eof:
		return w.misread()
	}
	return err
}

// consume drops the first n bytes.
func (w *window) consume(n int) {
	w.line += lineEnds(w.text[:n])
	w.text = w.text[n:]
}

// lineEnds counts LF, CRLF and lone CR, as editors do.
func lineEnds(text string) int {
	n := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		n += returns - strings.Count(text, "\r\n")
	}
	return n
}

// LastLine says whether a text file ends with a line end. One that was cut off rarely does.
type LastLine uint8

// The last line of several files is the greatest of theirs.
const (
	LastLineUnknown LastLine = iota // the file is empty, or is not CSV or fixed width
	LastLineEnded
	LastLineUnended
)

// after is the state once more text has been read. The Ctrl-Z with which old programs end a file does not count.
func (l LastLine) after(text string) LastLine {
	switch text = strings.TrimRight(text, "\x1A"); {
	case text == "":
		return l
	case strings.HasSuffix(text, "\n"), strings.HasSuffix(text, "\r"):
		return LastLineEnded
	}
	return LastLineUnended
}
