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
		if prefix != "" && !wholeXMLName.MatchString(prefix) || strings.HasPrefix(prefix, "xml") || uri == "" || !isLiteral(uri) {
			l.errorf(at.key("namespaces").key(prefix),
				`give a prefix and its URI, as in cbc = "urn:example"; the default namespace has the prefix ""`)
		}
	}
	for i, rows := range t.Source.Rows {
		if err := checkPath(t, rows, i+1, true); err != nil {
			l.errorf(at.key("rows").index(i), "%v", err)
		}
	}
	for i, c := range t.Columns {
		here := at.key("columns").index(i)
		if levels := max(1, len(t.Source.Rows)); c.Level < 1 || c.Level > levels {
			l.errorf(here.key("level"), "rows has %d level(s), counted from 1", levels)
		}
		if strings.HasPrefix(c.From, "#") {
			if !slices.Contains(pseudoFields, c.From) {
				l.errorf(here.key("from"), "unknown field %q%s", c.From, nearest(c.From, pseudoFields))
			}
		} else if err := checkPath(t, c.From, c.Level, false); err != nil {
			l.errorf(here.key("from"), "%v", err)
		}
	}
}

// isLiteral reports whether text can be written as one string literal, which is all that XML methods take.
func isLiteral(text string) bool { return strings.HasPrefix(tsql.Text(text).String(), "N'") }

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
	case !isLiteral(text):
		return errors.New("a path cannot hold a line break, a tab or $(")
	case path.Absolute && (level > 1 || !ofRows):
		return errors.New("this path starts at its level's element, so it has no leading /; for an outer value, name its level")
	case ofRows && !path.EndsAtElement():
		return errors.New("rows are elements; read an attribute or text with a column's from")
	}
	for _, prefix := range path.Prefixes {
		if _, declared := t.Source.Namespaces[prefix]; !declared && !slices.Contains([]string{"xml", "xs", "xsi", "fn"}, prefix) {
			return fmt.Errorf(`declare the prefix, as in namespaces = { %s = "urn:example" }`, prefix)
		}
	}
	return nil
}
