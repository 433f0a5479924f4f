package model

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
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
	c.Reading = newReading(t, c.Type, &settings, &spec.readingSpec)
	if spec.Prepare != "" {
		var err error
		if c.Prepare, err = usersql.Predicate(spec.Prepare); err != nil {
			l.errorf(at.key("prepare"), "%v", err)
		}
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

// newReading takes the settings that apply to a column, and those among them that it declares itself.
func newReading(t *Table, of tsql.Type, settings, own *readingSpec) sqltype.Reading {
	keepText := t.Kind == TargetKind && of.Family() == tsql.Characters
	r := sqltype.Reading{
		Type: of, Trim: or(settings.Trim, !keepText), KeepEmpty: keepText, NullValues: settings.NullValues,
		DateFormats: settings.DateFormat, Round: or(settings.Round, false), TimeZone: or(settings.TimeZone, ""),
		DecimalSeparator: or(settings.DecimalSeparator, "."), ThousandsSeparator: or(settings.ThousandsSeparator, ""),
		TrailingMinus: slices.Contains(settings.Negative, "trailing"), Brackets: slices.Contains(settings.Negative, "brackets"),
		Symbols: settings.Symbols, TrueValues: settings.TrueValues, FalseValues: settings.FalseValues, FromValues: t.Format.IsPulled(),
		UsuallyISO: own.DateFormat == nil && (t.Format.IsPulled() || t.Format.IsDocument() || t.Format == XLSX),
	}
	// An inherited divide_by is meant for the amounts, and must leave ids and counts as they are.
	if own.DivideBy != nil || of.Scale > 0 || of.Family() == tsql.Float {
		r.ImpliedDecimals = len(strconv.Itoa(or(settings.DivideBy, 1))) - 1
	}
	return r
}

var powerOfTen = regexp.MustCompile(`^10{0,18}$`)

// checkReading validates settings where they are written, so that a default is not blamed on every column.
func (l *loader) checkReading(reading *readingSpec, at place) {
	for _, format := range reading.DateFormat {
		if err := sqltype.CheckDateFormat(format); err != nil {
			l.errorf(at.key("date_format"), "%v", err)
			reading.DateFormat = texts{}
		}
	}
	if !powerOfTen.MatchString(strconv.Itoa(or(reading.DivideBy, 1))) {
		l.errorf(at.key("divide_by"), "must be a power of ten, such as 100; use prepare for another divisor")
		reading.DivideBy = nil
	}
}

// checkPrepare needs the table's columns and key.
func (l *loader) checkPrepare(t *Table, c *Column, at place) {
	switch reads := c.PrepareReads(t.Columns); {
	case len(reads) == 0:
		l.errorf(at, "it reads no delivered text; name a column as %s", c.Delivered())
	case c.Resolve != nil:
		l.errorf(at, "a column that is looked up takes its code from the SELECT; prepare it there")
	case c.IsKey && len(c.PrepareReads(t.Key)) < len(reads):
		l.errorf(at, "%s is part of the key, so it may read only the columns of the key", c.Name)
	case t.SkipUnchanged && usersql.IsVolatile(c.Prepare):
		l.errorf(at, "it reads more than its own row, which skip_unchanged would not notice; set skip_unchanged = false")
	}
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
	switch {
	case spec.Min == nil && spec.Max == nil:
	case !sqltype.IsOrdered(c.Type):
		l.errorf(at, "min and max are for numbers, dates and times; use pattern or a check for %s", c.Type)
	default:
		c.Min, c.Max = value(spec.Min, "min"), value(spec.Max, "max")
	}
	if (c.Pattern != "" || c.Spelling != "") && c.Type.Family() != tsql.Characters {
		l.errorf(at, "pattern and spelling are for text; use min, max or a check for %s", c.Type)
	}
}
