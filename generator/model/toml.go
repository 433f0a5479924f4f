package model

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// maxTOMLDepth is far more than any metadata needs.
const maxTOMLDepth = 32

// syntaxError says that a file cannot be read from a line on.
type syntaxError struct {
	line    int
	message string
}

func (e syntaxError) Error() string { return e.message }

// parse fills the file's tree and offsets from its text.
func (f *file) parse() error {
	if err := f.locate(); err != nil {
		return err
	}
	err := toml.Unmarshal(f.text, &f.tree)
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := invalid.Position()
		message := strings.TrimPrefix(err.Error(), "toml: ")
		if strings.HasPrefix(message, "expected keyword") || strings.HasSuffix(message, "at start of value") {
			message = "expected a value; put text in quotes"
		}
		return syntaxError{line, message}
	}
	return err
}

// locator finds the offset of every key and list item. It keeps the first error.
type locator struct {
	*file
	tables map[string]int // how many [[tables]] a path has had so far
	err    error
}

// locate stops at a syntax error, which it leaves to the decoder.
func (f *file) locate() error {
	f.offsets = map[string]int{}
	l, table := locator{file: f, tables: map[string]int{}}, place{file: f}
	var parser unstable.Parser
	for parser.Reset(f.text); l.err == nil && parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			l.value(l.key(table, node), node.Value())
		} else {
			table = l.key(place{file: f}, node)
		}
	}
	return l.err
}

// key follows the dotted key of a header or of a key and value.
func (l *locator) key(at place, node *unstable.Node) place {
	for parts := node.Key(); l.err == nil && parts.Next(); {
		at = l.note(at.key(string(parts.Node().Data)), parts.Node())
		if node.Kind == unstable.ArrayTable && parts.IsLast() {
			l.tables[at.path()]++
		}
		if count := l.tables[at.path()]; count > 0 {
			at = l.note(at.index(count-1), parts.Node())
		}
	}
	return at
}

func (l *locator) value(at place, node *unstable.Node) {
	for i, child := 0, node.Child(); l.err == nil && child != nil; i, child = i+1, child.Next() {
		if node.Kind == unstable.InlineTable {
			l.value(l.key(at, child), child.Value())
		} else {
			l.value(l.note(at.index(i), child), child)
		}
	}
}

func (l *locator) note(at place, node *unstable.Node) place {
	// The parser gives an array no offset.
	if _, seen := l.offsets[at.path()]; !seen && node.Kind != unstable.Array {
		l.offsets[at.path()] = int(node.Raw.Offset)
	}
	if at.depth > maxTOMLDepth {
		l.err = syntaxError{at.line(), fmt.Sprintf("this is nested more than %d levels deep", maxTOMLDepth)}
	}
	return at
}
