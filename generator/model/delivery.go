package model

import (
	"slices"
	"time"
)

// Matching says when a delivered row is the same row as a stored one.
type Matching int

// The ways of matching.
const (
	ByKey    Matching = iota
	ByValues          // all tracked values are equal, and it is the same occurrence of them
	Appended          // never
)

// Changes describes a change feed.
type Changes struct {
	Operation *Column // nil: no change deletes
	Delete    []Value
	At        *Column // nil: only the last change of a key in a delivery counts
	OrderBy   []*Column
}

// Ordering lists the columns that order the changes of one key.
func (c *Changes) Ordering() []*Column {
	if c.At == nil {
		return c.OrderBy
	}
	return slices.Concat([]*Column{c.At}, c.OrderBy)
}

// Columns lists the columns that describe a change and not the row.
func (c *Changes) Columns() []*Column {
	if c.Operation == nil {
		return c.Ordering()
	}
	return append(slices.Clone(c.Ordering()), c.Operation)
}

// Arrival says how the deliveries of a source come in.
type Arrival struct {
	Files       FilePattern
	Parts       bool        // all files of one date are one delivery
	Ready       FilePattern // the marker that the files wait for
	ByTime      bool        // undated files are taken in the order in which they were written
	TimeZone    string
	ExpectEvery time.Duration // 0: never overdue
}

// HasKey reports whether rows are identified by a business key.
func (t *Table) HasKey() bool { return t.Matching == ByKey }

// IsAppended reports whether every delivered row is new.
func (t *Table) IsAppended() bool { return t.Matching == Appended }

// IsOrdered reports whether the table is a feed whose changes have an order.
func (t *Table) IsOrdered() bool { return t.Changes != nil && len(t.Changes.Ordering()) > 0 }

// MarksDeletes reports whether a typed row can stand for the delete of its key.
func (t *Table) MarksDeletes() bool {
	return t.Filter != "" || t.Changes != nil && t.Changes.Operation != nil || t.MarksEmptyScopes()
}

// MarksEmptyScopes reports whether an item of a document without inner rows still delivers its scope.
func (t *Table) MarksEmptyScopes() bool {
	levels := len(t.Source.Rows)
	return t.Scope != nil && levels > 1 && !slices.ContainsFunc(t.Scope, func(c *Column) bool { return c.Level == levels })
}

// HasMarkers reports whether the input has lines that are not rows: such items, or the lines that skip_footer dropped.
func (t *Table) HasMarkers() bool {
	return t.MarksEmptyScopes() || t.Source.SkipFooter > 0 && t.HasKey()
}

// CanDelete reports whether a delivery can delete a key.
func (t *Table) CanDelete() bool { return t.Full || t.MarksDeletes() }
