package ingest

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The limits on a workbook. Excel's own are 32,767 characters and 65,490 styles.
const (
	maxCell    = 1 << 20 // bytes
	maxEntries = 1 << 18 // of a list that is held in memory
)

var errLongCell = fmt.Errorf("a cell is longer than the limit of %d MB", maxCell>>20)

// read hands over the content of a part.
func (b *workbook) read(part string, use func(io.Reader) error) error {
	file := b.parts[strings.ToLower(part)]
	if file == nil {
		return fmt.Errorf("it has no part %s", part)
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	return use(r)
}

func (b *workbook) unmarshal(part string, into any) error {
	return b.read(part, func(r io.Reader) error { return xml.NewTokenDecoder(newPartTokens(part, r)).Decode(into) })
}

// walk streams a part to its last byte, at which the archive's checksum is verified.
// The end of a cell or a shared string comes with the text of its runs, which is valid until the next element.
func (b *workbook) walk(part string, start func(xml.StartElement) error, end func(name string, text []byte) error) error {
	return b.read(part, func(r io.Reader) (err error) {
		var token xml.Token
		var text []byte
		tokens, depth, inValue, isPhonetic := newPartTokens(part, r), 0, false, false
		for err == nil {
			token, err = tokens.Token()
			switch t := token.(type) {
			case xml.StartElement:
				name := t.Name.Local
				if inValue, isPhonetic = !isPhonetic && (name == "v" || name == "t"), isPhonetic || name == "rPh"; name == "c" || name == "si" {
					text = text[:0]
				}
				depth, err = depth+1, start(t)
			case xml.EndElement:
				inValue, isPhonetic = false, isPhonetic && t.Name.Local != "rPh"
				depth, err = depth-1, end(t.Name.Local, text)
			case xml.CharData:
				if inValue {
					text = append(text, t...)
				}
			}
			switch {
			case len(text) > maxCell:
				return errLongCell
			case errors.Is(err, io.EOF) && depth == 0:
				return nil
			case errors.Is(err, io.EOF):
				return fmt.Errorf("%s is damaged: it ends too early", part)
			}
		}
		return err
	})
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
	if start, isStart := token.(xml.StartElement); isStart && slices.Contains(collected, start.Name.Local) {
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

// collected are the elements that unmarshal holds in memory.
var collected = []string{"xf", "numFmt", "sheet", "Relationship"}
