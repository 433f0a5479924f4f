package document

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// CheckXML returns ErrTooDeep, a SyntaxError or nil.
func CheckXML(text string) error { return WalkXML(text, func(xml.Token) {}) }

// WalkXML calls visit for each token, and returns what CheckXML does. The text must already be UTF-8: the encoding
// in its declaration is ignored.
func WalkXML(text string, visit func(xml.Token)) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	depth, hasElement := 0, false
	for {
		token, err := decoder.Token()
		if err != nil {
			line, _ := decoder.InputPos()
			return endOfXML(err, line, hasElement)
		}
		switch token.(type) {
		case xml.StartElement:
			if depth, hasElement = depth+1, true; depth > MaxDepth {
				return ErrTooDeep
			}
		case xml.EndElement:
			depth--
		}
		visit(token)
	}
}

// endOfXML interprets the error with which the decoder stopped.
func endOfXML(err error, line int, hasElement bool) error {
	switch syntax, isSyntax := errors.AsType[*xml.SyntaxError](err); {
	case isSyntax:
		return SyntaxError{syntax.Line, syntax.Msg}
	case !errors.Is(err, io.EOF):
		return SyntaxError{line, err.Error()}
	case !hasElement:
		return SyntaxError{line, "there is no element"}
	}
	return nil
}
