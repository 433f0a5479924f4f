package ingest

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// The limits on a workbook. Excel's own are 32,767 characters and 65,490 styles.
const (
	maxCell    = 1 << 20 // bytes
	maxEntries = 1 << 18 // of a list that is held in memory
)

var errLongCell = fmt.Errorf("a cell is longer than the limit of %d MB", maxCell>>20)

func (b *workbook) open(part string) (io.ReadCloser, error) {
	file := b.parts[strings.ToLower(part)]
	if file == nil {
		return nil, fmt.Errorf("it has no part %s", part)
	}
	return file.Open()
}

func (b *workbook) unmarshal(part string, into any) error {
	r, err := b.open(part)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	return xml.NewTokenDecoder(newPartTokens(part, r)).Decode(into)
}

// partTokens reads the XML of a part, and stops at a limit before it has cost the memory.
type partTokens struct {
	part    string
	room    io.LimitedReader // for the next token
	decoder *xml.Decoder
	entries int
}

func newPartTokens(part string, r io.Reader) *partTokens {
	t := &partTokens{part: part, room: io.LimitedReader{R: r}}
	t.decoder = xml.NewDecoder(&t.room)
	return t
}

func (t *partTokens) Token() (xml.Token, error) {
	t.room.N = maxCell + bufferSize // the decoder reads ahead
	token, err := t.decoder.RawToken()
	if start, isStart := token.(xml.StartElement); isStart && isEntry(start.Name.Local) {
		t.entries++
	}
	switch _, isSyntax := errors.AsType[*xml.SyntaxError](err); {
	case t.room.N == 0:
		return nil, errLongCell
	case t.entries > maxEntries:
		return nil, fmt.Errorf("%s has more than %d entries; copy the data into a new workbook", t.part, maxEntries)
	case isSyntax: // its message may quote a value
		return nil, fmt.Errorf("%s is damaged: it is not well-formed XML", t.part)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s is damaged: %w", t.part, err)
	}
	return token, err
}

// isEntry recognizes the elements that unmarshal collects.
func isEntry(name string) bool {
	return name == "xf" || name == "numFmt" || name == "sheet" || name == "Relationship"
}
