package document

import (
	"encoding/json"
	"errors"
	"strings"
)

// CheckJSON returns ErrTooDeep, a SyntaxError or nil.
func CheckJSON(text string) error {
	if isTooDeep(text) {
		return ErrTooDeep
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

// isTooDeep measures the nesting of a JSON text. The text need not be well-formed, because ISJSON raises an error for
// any text that is nested too deeply.
func isTooDeep(text string) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '"' || c == '\n':
			inString = !inString && c == '"'
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > MaxDepth
}
