package model

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// addColumn adds what the columns of sources and targets have in common. The column inherits the settings in outer.
func (l *loader) addColumn(t *Table, spec *columnSpec, outer *readingSpec, at place) *Column {
	c := &Column{
		Name: spec.Name, Was: spec.Was, Description: spec.Description, From: spec.Name,
		Required: spec.Required, Untracked: !or(spec.TrackChanges, true),
		Sensitive: or(spec.Sensitive, false), Harmless: !or(spec.Sensitive, true),
		Severity: severity(spec.Severity),
	}
	t.Columns = append(t.Columns, c)
	l.checkName(c.Name, at.key("name"))
	if strings.HasPrefix(c.Name, "_") && at.isSet() {
		l.errorf(at.key("name"), "names that start with _ are reserved; rename the column, and put this name in from")
	}
	c.Type = l.parseType(spec.Type, at.key("type"))
	l.checkReading(&spec.readingSpec, at)
	settings := spec.readingSpec
	inherit(&settings, outer)
	c.CaseSensitive = or(settings.CaseSensitive, false)
	c.Reading = newReading(t, c.Type, &settings, &spec.readingSpec)
	if spec.Prepare != "" {
		var err error
		c.Prepare, err = usersql.Predicate(spec.Prepare)
		l.check(err, at.key("prepare"))
	}
	if spec.References != "" {
		l.addReference(t, []*Column{c}, spec.References, c.Severity, at.key("references"))
	}
	if c.Type.Name != "" {
		l.check(c.Reading.Validate(), at)
		l.addValueRules(c, spec, at)
	}
	return c
}

// newReading builds a column's Reading. settings includes inherited values; own has only those that the column declares.
func newReading(t *Table, of tsql.Type, settings, own *readingSpec) sqltype.Reading {
	keepText := t.Kind == TargetKind && of.IsText()
	r := sqltype.Reading{
		Type: of, Trim: or(settings.Trim, !keepText), KeepEmpty: keepText, NullValues: settings.NullValues,
		DateFormats: settings.DateFormat, Round: or(settings.Round, false), TimeZone: or(settings.TimeZone, ""),
		DecimalSeparator: or(settings.DecimalSeparator, "."), ThousandsSeparator: or(settings.ThousandsSeparator, ""),
		TrailingMinus: slices.Contains(settings.Negative, "trailing"), Brackets: slices.Contains(settings.Negative, "brackets"),
		Symbols: settings.Symbols, TrueValues: settings.TrueValues, FalseValues: settings.FalseValues, FromValues: t.Format.IsPulled(),
		FirstYear:  or(settings.FirstYear, 0),
		UsuallyISO: own.DateFormat == nil && (t.Format.IsPulled() || t.Format.IsDocument() || t.Format == XLSX),
	}
	// An inherited divide_by is meant for the amounts, and must leave ids and counts as they are.
	if own.DivideBy != nil || of.Scale > 0 || of.Family() == tsql.Float {
		r.ImpliedDecimals = len(strconv.Itoa(or(settings.DivideBy, 1))) - 1
	}
	return r
}

// checkPrepare validates a column's prepare. It must run after the table's columns and key are set.
func (l *loader) checkPrepare(t *Table, c *Column, at place) {
	if c.Prepare == "" {
		return
	}
	switch reads := c.PrepareReads(t.Columns); {
	case len(reads) == 0:
		l.errorf(at, "must read a column's delivered text, such as %s", c.Delivered())
	case c.Resolve != nil:
		l.errorf(at, "cannot be combined with lookup or resolve; prepare the code in the SELECT")
	case c.IsKey && len(c.PrepareReads(t.Key)) < len(reads):
		l.errorf(at, "%s is part of the key, so its prepare may read only key columns", c.Name)
	}
}

// constant checks a value from the metadata against a type. The zero Type, of an invalid declaration, accepts any value.
func (l *loader) constant(t tsql.Type, text scalar, at place) Value {
	if t.Name == "" {
		return Value{Text: string(text)}
	}
	sql, err := sqltype.Constant(t, string(text))
	l.check(err, at)
	return Value{string(text), sql}
}

// parseType returns the zero Type for an invalid declaration.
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
