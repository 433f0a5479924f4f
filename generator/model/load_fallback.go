package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// setFallbacks resolves what stands in for a column's value where `from` finds none. It must run after placeColumn.
func (l *loader) setFallbacks(c *Column, spec *sourceColumnSpec, at place) {
	c.Aliases, c.FillDown, c.Default = spec.Aliases, spec.FillDown, string(or(spec.Default, ""))
	isBlank := func(text string) bool { return strings.Trim(text, sqltype.Blanks) == "" }
	isField := func(text string) bool { return text == FromSheet || slices.Contains(pseudoFields, text) }
	if len(c.Aliases) > 0 && (!c.HasHeader() || slices.ContainsFunc(c.Addresses(), isField) || slices.ContainsFunc(c.Aliases, isBlank)) {
		l.errorf(at.key("aliases"), "from and each alias must be a header or a path")
	}
	switch {
	case spec.Default == nil:
	case isBlank(c.Default):
		l.errorf(at.key("default"), `blank text is NULL; write a value such as "(none)", or set optional = true`)
	case c.Prepare != "":
		l.errorf(at.key("default"), "cannot be combined with prepare; let prepare return the default")
	default:
		// As a prepare, the default also holds for the rows that other tools deliver.
		text := tsql.F("%s", c.Delivered())
		c.Prepare = tsql.F("CASE WHEN %s THEN %s ELSE %s END", sqltype.NotBlank(text), text, tsql.Text(c.Default))
	}
}

// Addresses lists the headers or paths at which the column's value is looked for, in that order.
func (c *Column) Addresses() []string { return append([]string{c.From}, c.Aliases...) }

// MayBeAbsent reports whether a file may lack the column.
func (c *Column) MayBeAbsent() bool { return c.Optional || c.Default != "" }
