package document

import (
	"encoding/json"
	"errors"
	"strings"
)

// CheckJSON returns ErrTooDeep, a SyntaxError or nil.
func CheckJSON(text string) error {
	if err := new(JSONDepth).Scan(text); err != nil {
		return err
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &struct{}{})); ok {
		return SyntaxError{1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), syntax.Error()}
	}
	return nil
}

// SplitJSON cuts a text after each of its documents. From the first that is not well-formed, the rest is one piece.
func SplitJSON(text string) (pieces []string) {
	decoder, start := json.NewDecoder(strings.NewReader(text)), 0
	for {
		var value json.RawMessage
		if decoder.Decode(&value) != nil || !strings.ContainsAny(string(value[:1]), "{[n") {
			break
		}
		end := int(decoder.InputOffset())
		pieces, start = append(pieces, text[start:end]), end
	}
	if pieces == nil || strings.TrimSpace(text[start:]) != "" {
		pieces = append(pieces, text[start:])
	}
	return pieces
}

// JSONDepth tracks the nesting of a JSON text. The text need not be well-formed, because ISJSON raises an error for
// any text that is nested too deeply.
type JSONDepth struct {
	depth               int
	inString, isEscaped bool
}

// Scan takes the next piece of the text, and returns ErrTooDeep once it exceeds MaxDepth.
func (d *JSONDepth) Scan(text string) error {
	for i := range len(text) {
		switch c := text[i]; {
		case d.isEscaped:
			d.isEscaped = false
		case c == '"' || c == '\n':
			d.inString = !d.inString && c == '"'
		case d.inString:
			d.isEscaped = c == '\\'
		case c == '[' || c == '{':
			if d.depth++; d.depth > MaxDepth {
				return ErrTooDeep
			}
		case c == ']' || c == '}':
			d.depth--
		}
	}
	return nil
}
