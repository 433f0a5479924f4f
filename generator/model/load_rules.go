package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
)

// builtInRules are the names that a user's check cannot have.
var builtInRules = strings.Fields(`dismissed malformed conversion length characters required duplicate_key one_of min max pattern spelling
	key_case references cardinality lookup resolve target stale change_time`)

func severity(declared string) Severity { return cmp.Or(Severity(declared), Error) }

func (l *loader) addCheck(t *Table, spec checkSpec, at place) {
	check := Check{Name: spec.Name, Where: l.predicate(&t.Entity, spec.Where, at.key("where")), Severity: severity(spec.Severity)}
	check.Message = cmp.Or(spec.Message, "The row breaks the rule "+spec.Name+".")
	l.checkIdentifier(spec.Name, at.key("name"))
	if slices.ContainsFunc(t.Checks, func(other Check) bool { return strings.EqualFold(other.Name, spec.Name) }) {
		l.errorf(at.key("name"), "another check has this name; rename one")
	}
	if indexFold(builtInRules, spec.Name) >= 0 {
		l.errorf(at.key("name"), "this is the name of a built-in rule; rename the check")
	}
	if spec.Column != "" {
		check.Column = l.findColumn(t, spec.Column, at.key("column"))
	}
	t.Checks = append(t.Checks, check)
}

func (l *loader) addCardinality(t *Table, spec cardinalitySpec, at place) {
	if spec.Min < 0 || spec.Max < 0 || spec.Min+spec.Max == 0 || spec.Max > 0 && spec.Min > spec.Max {
		l.errorf(at, "give min, max or both; each must be at least 1, and min must not be larger than max")
	}
	columns := l.findColumns(t, spec.Columns, at.key("columns"))
	t.Cardinalities = append(t.Cardinalities, Cardinality{columns, spec.Min, spec.Max, severity(spec.Severity)})
}

func (l *loader) addReference(t *Table, columns []*Column, to string, severity Severity, at place) {
	steps := &l.later
	if t.Kind == SourceKind {
		steps = &l.links
	}
	*steps = append(*steps, func() {
		parent := l.findTable(to, at, t.Kind, SourceKind)
		if parent != nil && !parent.HasKey() {
			l.errorf(at, "%s has no key that a row could refer to", parent.ID())
		}
		if parent == nil || parent.Key == nil || columns == nil {
			return
		}
		if len(columns) != len(parent.Key) {
			l.errorf(at, "the key of %s is (%s); name as many columns, as in references = [{ columns = [...], to = %q }] on the table",
				parent.ID(), strings.Join(Names(parent.Key), ", "), to)
			return
		}
		for i, c := range columns {
			if key := parent.Key[i]; !sqltype.HashAlike(c.Type, key.Type) {
				l.errorf(at, "%s is %s, but %s of %s is %s; give both the same kind of type", c.Name, c.Type, key.Name, parent.ID(), key.Type)
			}
		}
		t.References = append(t.References, Reference{columns, parent, severity})
		t.dependOn(&parent.Entity)
	})
}

func (l *loader) addValueRules(c *Column, spec *columnSpec, at place) {
	bound := func(text *scalar, key string) *Value {
		if text == nil {
			return nil
		}
		return new(l.constant(c.Type, *text, at.key(key)))
	}
	c.Pattern, c.Spelling = spec.Pattern, spec.Spelling
	for _, text := range spec.OneOf {
		c.OneOf = append(c.OneOf, l.constant(c.Type, text, at.key("one_of")))
	}
	if spec.OneOf != nil && len(spec.OneOf) == 0 {
		l.errorf(at.key("one_of"), "list at least one value")
	}
	switch {
	case spec.Min == nil && spec.Max == nil:
	case !sqltype.IsOrdered(c.Type):
		l.errorf(at, "min and max are for numbers, dates and times; use pattern or a check for %s", c.Type)
	default:
		c.Min, c.Max = bound(spec.Min, "min"), bound(spec.Max, "max")
	}
	if (c.Pattern != "" || c.Spelling != "") && !c.Type.IsText() {
		l.errorf(at, "pattern and spelling are for text; use min, max or a check for %s", c.Type)
	}
}
