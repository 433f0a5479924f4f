package model

import (
	"errors"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// addColumn enters what the columns of sources and targets share. Outer is the settings it inherits.
func (l *loader) addColumn(t *Table, spec *columnSpec, outer *readingSpec, at place) *Column {
	c := &Column{
		Name: spec.Name, Was: spec.Was, Description: spec.Description, From: spec.Name,
		Required: spec.Required, Untracked: !or(spec.TrackChanges, true),
		Sensitive: or(spec.Sensitive, false), Harmless: !or(spec.Sensitive, true),
		Severity: severity(spec.Severity), Pattern: spec.Pattern, Spelling: spec.Spelling,
	}
	t.Columns = append(t.Columns, c)
	l.checkName(c.Name, at.key("name"))
	if strings.HasPrefix(c.Name, "_") {
		l.errorf(at.key("name"), "names that start with _ are etlgen's own; choose another and keep this one in from")
	}
	c.Type = l.parseType(spec.Type, at.key("type"))
	l.checkSettings(&spec.readingSpec, nil, at)
	settings := spec.readingSpec
	inherit(&settings, outer)
	c.CaseSensitive = or(settings.CaseSensitive, false)
	keepText := t.Kind == TargetKind && c.Type.Family() == tsql.Characters
	c.Reading = sqltype.Reading{
		Type: c.Type, Trim: or(settings.Trim, !keepText), KeepEmpty: keepText, NullValues: settings.NullValues,
		DateFormats: settings.DateFormat, Round: or(settings.Round, false), TimeZone: or(settings.TimeZone, ""),
		DecimalSeparator: or(settings.DecimalSeparator, "."), ThousandsSeparator: or(settings.ThousandsSeparator, ""),
		TrueValues: settings.TrueValues, FalseValues: settings.FalseValues, FromValues: t.Format.IsPulled(),
	}
	if spec.References != "" {
		l.addReference(t, []*Column{c}, spec.References, c.Severity, at.key("references"))
	}
	if c.Type.Name != "" {
		if err := c.Reading.Validate(); err != nil {
			l.errorf(at, "%v", err)
		}
		l.addValueRules(c, spec, at)
	}
	return c
}

// parseType gives the zero Type for a declaration that is wrong.
func (l *loader) parseType(declaration string, at place) tsql.Type {
	t, err := tsql.ParseType(declaration)
	var unknown tsql.UnknownTypeError
	switch {
	case errors.As(err, &unknown):
		l.errorf(at, "%v%s", err, nearest(unknown.Name, tsql.TypeNames()))
	case err != nil:
		l.errorf(at, "%v", err)
	default:
		return t
	}
	return tsql.Type{}
}

func (l *loader) addValueRules(c *Column, spec *columnSpec, at place) {
	value := func(text *scalar, key string) *Value {
		if text == nil {
			return nil
		}
		sql, err := sqltype.Constant(c.Type, string(*text))
		if err != nil {
			l.errorf(at.key(key), "%v", err)
		}
		return &Value{string(*text), sql}
	}
	for i := range spec.OneOf {
		c.OneOf = append(c.OneOf, *value(&spec.OneOf[i], "one_of"))
	}
	if spec.OneOf != nil && len(spec.OneOf) == 0 {
		l.errorf(at.key("one_of"), "list at least one value")
	}
	switch family := c.Type.Family(); {
	case spec.Min == nil && spec.Max == nil:
	case family == tsql.Characters || family == tsql.Bytes || family == tsql.GUID || family == tsql.Bit:
		l.errorf(at, "min and max are for numbers, dates and times; use pattern or a check for %s", c.Type)
	default:
		c.Min, c.Max = value(spec.Min, "min"), value(spec.Max, "max")
	}
	if (c.Pattern != "" || c.Spelling != "") && c.Type.Family() != tsql.Characters {
		l.errorf(at, "pattern and spelling are for text; use min, max or a check for %s", c.Type)
	}
}
