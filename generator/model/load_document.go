package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

var (
	wholeXMLName = regexp.MustCompile(`^` + xmlName + `$`)
	pseudoFields = []string{FromFile, FromOrdinal, FromKey, FromValue}
)

// checkDocument validates the paths of a JSON or XML source.
func (l *loader) checkDocument(t *Table, at place) {
	switch {
	case len(t.Source.Rows) > 0:
	case t.Format == JSON:
		t.Source.Rows = []string{"$"}
	default:
		l.errorf(at.key("rows"), `name the elements that are rows, as in rows = ["/orders/order"]`)
	}
	for prefix, uri := range t.Source.Namespaces {
		if prefix != "" && !wholeXMLName.MatchString(prefix) || strings.HasPrefix(prefix, "xml") || uri == "" || !IsXMLLiteral(uri) {
			l.errorf(at.key("namespaces").key(prefix),
				`give a prefix and its URI, as in cbc = "urn:example"; the default namespace has the prefix ""`)
		}
	}
	for i, rows := range t.Source.Rows {
		l.check(checkPath(t, rows, i+1, true), at.key("rows").index(i))
	}
	for i, c := range t.Columns {
		here := at.key("columns").index(i)
		if levels := max(1, len(t.Source.Rows)); c.Level < 1 || c.Level > levels {
			l.errorf(here.key("level"), "must be from 1 to %d, the number of levels in rows", levels)
		}
		if strings.HasPrefix(c.From, "#") {
			if !slices.Contains(pseudoFields, c.From) {
				l.errorf(here.key("from"), "unknown field %q%s", c.From, nearest(c.From, pseudoFields))
			}
		} else {
			l.check(checkPath(t, c.From, c.Level, false), here.key("from"))
		}
		for _, alias := range c.Aliases {
			l.check(checkPath(t, alias, c.Level, false), here.key("aliases"))
		}
	}
}

// IsXMLLiteral reports whether text can be written as one string literal, which is all that XML methods take.
func IsXMLLiteral(text string) bool { return strings.HasPrefix(tsql.Text(text).String(), "N'") }

func checkPath(t *Table, text string, level int, ofRows bool) error {
	if t.Format == JSON {
		path, err := ParseJSONPath(text)
		if path.Each != "" && !ofRows {
			return errors.New("a column holds one value; add the array to rows, or choose an element, as in $.phones[0]")
		}
		return err
	}
	path, err := ParseXMLPath(text)
	switch {
	case err != nil:
		return err
	case !IsXMLLiteral(text):
		return errors.New("a path cannot contain a line break, a tab or $(")
	case path.Absolute && (level > 1 || !ofRows):
		return errors.New("remove the leading /, because this path starts at its level's element; for an outer value, set level")
	case ofRows && !path.EndsAtElement():
		return errors.New("a path in rows must end at an element; read an attribute or text in a column's from")
	}
	for _, prefix := range path.Prefixes {
		if _, declared := t.Source.Namespaces[prefix]; !declared && !slices.Contains([]string{"xml", "xs", "xsi", "fn"}, prefix) {
			return fmt.Errorf(`declare the prefix, as in namespaces = { %s = "urn:example" }`, prefix)
		}
	}
	return nil
}
