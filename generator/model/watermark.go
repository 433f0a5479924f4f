package model

import (
	"strconv"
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
