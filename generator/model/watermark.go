package model

import (
	"strconv"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Watermark is the column by which a table source finds the rows that changed since its last run.
type Watermark struct {
	From    tsql.Ident // the column's name in the copied table
	Column  *Column    // the declared time or number; nil for a rowversion
	Overlap int64      // how far back each run reads again: seconds for a time, units for a number
}

// IsRowVersion reports whether the column is a rowversion, which needs no overlap.
func (w *Watermark) IsRowVersion() bool { return w.Column == nil }

// IsTime reports whether the column is a date or a point in time.
func (w *Watermark) IsTime() bool { return w.Type().HasDate() }

// Type is the column's type in the copied table, as far as the metadata tells.
func (w *Watermark) Type() tsql.Type {
	switch {
	case w.IsRowVersion():
		return tsql.MustType("binary(8)")
	case w.Column.SourceType.Family() == tsql.Variant:
		return w.Column.Type
	}
	return w.Column.SourceType
}

func (w *Watermark) String() string {
	switch {
	case w.IsRowVersion():
		return string(w.From) + ", a rowversion"
	case w.IsTime():
		return string(w.From) + ", with an overlap of " + (time.Duration(w.Overlap) * time.Second).String()
	}
	return string(w.From) + ", with an overlap of " + strconv.FormatInt(w.Overlap, 10)
}

// HasOverlap reports whether each copy of the table reads some rows again.
func (t *Table) HasOverlap() bool {
	return t.Source.Watermark != nil && !t.Source.Watermark.IsRowVersion()
}

func (l *loader) setWatermark(t *Table, spec *watermarkSpec, at place) {
	switch {
	case spec == nil || t.Format != DBTable:
	case t.Full || !t.HasKey():
		l.errorf(at, `a watermark copies only the changed rows, and sometimes a row twice, so it needs a key and delivery = "delta"`)
	case spec.RowVersion != nil:
		t.Source.Watermark = l.rowVersionWatermark(t, *spec.RowVersion, at)
	case spec.Column != nil && !l.undecoded[at.key("column").path()] && !l.undecoded[at.key("overlap").path()]:
		t.Source.Watermark = l.overlapWatermark(t, spec.Column, at)
		l.own(&t.Entity, t.Overlap())
	}
}

func (l *loader) rowVersionWatermark(t *Table, name string, at place) *Watermark {
	l.checkName(name, at)
	for _, c := range t.Columns {
		if !strings.EqualFold(c.Name, name) && !strings.EqualFold(c.From, name) {
			continue
		}
		if c.Type.Name != "" && c.Type.Family() != tsql.Bytes {
			l.errorf(at, "%s is %s, not a rowversion, so a row that commits late could be missed; "+
				"say how far back to read again, as in watermark = { column = %[1]q, overlap = ... }", c.Name, c.Type)
		}
		return &Watermark{From: tsql.Ident(c.From)}
	}
	return &Watermark{From: tsql.Ident(name)}
}

func (l *loader) overlapWatermark(t *Table, spec *overlapSpec, at place) *Watermark {
	c := l.findColumn(t, spec.Column, at.key("column"))
	if c == nil || c.Type.Name == "" || c.SourceType.Name == "" {
		return nil
	}
	w := &Watermark{From: tsql.Ident(c.From), Column: c}
	switch family := w.Type().Family(); {
	case w.IsTime():
		overlap, ok := parseInterval(string(spec.Overlap))
		if w.Overlap = int64(overlap / time.Second); !ok || overlap%time.Second != 0 {
			l.errorf(at.key("overlap"), `must be a duration in whole seconds of up to ten years, such as "30s", "10m" or "2d"`)
		}
	case family == tsql.Integer || family == tsql.Decimal:
		var err error
		if w.Overlap, err = strconv.ParseInt(string(spec.Overlap), 10, 64); err != nil || w.Overlap < 0 {
			l.errorf(at.key("overlap"), "%s is a number, so this must be a whole number of 0 or more, such as 1000", w.Column.Name)
		}
	default:
		l.errorf(at.key("column"), "%s is %s in the source, but this must be a date, a date-time or an exact number; "+
			"for a rowversion, write watermark = %[1]q", w.Column.Name, w.Type())
	}
	return w
}
