package ingest

import (
	"database/sql"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// Row is a row of E1.
type Row struct {
	Number int
	Values []sql.NullString // of the declared columns
	Faults []Fault
	// Corrects is the _RejectedId of the rejected row that this one was exported from.
	Corrects sql.NullInt64
}

// Fault is an entry of E1's _Faults. Without a Column it rejects the row as malformed.
type Fault struct {
	Column  string `json:"column,omitempty"`
	Value   string `json:"value"`
	Message string `json:"message"`
	// Key is the business key of a malformed line whose first fields are that key. Only erasure relies on it.
	Key []string `json:"key,omitempty"`
}

// ReadRows hands each row of a CSV file or workbook to emit. Name is the value of #file.
// It returns the keys that the lines dropped by skip_footer would have as rows.
func ReadRows(r io.Reader, name string, t *model.Table, delta bool, emit func(Row) error) (footer [][]string, err error) {
	grids, err := Grids(r, t.Source)
	if err != nil {
		return nil, err
	}
	l, t, err := chooseLayout(grids, t, delta)
	if err != nil {
		return nil, err
	}
	var held []Record // the last records read, which may turn out to be the footer
	ordinal := 0
	for record, err := range l.grid.Rows(l.skip, l.width) {
		if err != nil {
			return nil, err
		}
		if len(l.header) > 1 && slices.Equal(record.Fields, l.header) {
			continue // as in files that were joined, or printed page by page
		}
		if t.Source.SkipFooter > 0 {
			if held = append(held, record); len(held) <= t.Source.SkipFooter {
				continue
			}
			record, held = held[0], held[1:]
		}
		ordinal++
		row := l.row(t, record, name, ordinal)
		if row.Corrects, err = l.corrects(record); err == nil {
			err = emit(row)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, record := range held {
		if row := l.row(t, record, name, ordinal+1+i); len(row.Faults) == 0 {
			footer = append(footer, row.key(t))
		}
	}
	return footer, nil
}

func (r Row) key(t *model.Table) []string {
	key := make([]string, len(t.Key))
	for i, c := range t.Key {
		key[i] = r.Values[slices.Index(t.Columns, c)].String
	}
	return key
}

// leadingKey is the key of a malformed line, if no field before it can have pushed it out of its place.
func (l *layout) leadingKey(t *model.Table, record Record) []string {
	fields := texts(record.Fields)
	if record.Fault != "" {
		unquoted, _, _ := strings.Cut(record.Raw, `"`)
		fields = strings.Split(unquoted, l.grid.Separator)
		fields = fields[:len(fields)-1]
	}
	var key []string
	for _, c := range t.Key {
		position := l.positions[slices.Index(t.Columns, c)]
		// The last field of a short line may be cut.
		if position == absent || position >= len(t.Key) || position >= len(fields) || record.Fault == "" && position == len(fields)-1 {
			return nil
		}
		key = append(key, showNUL(fields[position]))
	}
	return key
}

func (l *layout) row(t *model.Table, record Record, file string, ordinal int) Row {
	row := Row{Number: record.Line, Values: make([]sql.NullString, len(t.Columns))}
	if fault := l.malformed(record); fault != "" {
		row.Faults = []Fault{{Value: showNUL(record.Raw), Message: fault, Key: l.leadingKey(t, record)}}
		return row
	}
	for i, c := range t.Columns {
		var field Field
		switch position := l.positions[i]; {
		case position >= len(record.Fields):
		case position != absent:
			field = record.Fields[position]
		case c.From == model.FromFile:
			field.Text = file
		case c.From == model.FromOrdinal:
			field.Text = strconv.Itoa(ordinal)
		default:
			continue
		}
		text, fault := spell(field, c)
		row.Values[i] = sql.NullString{String: text, Valid: true}
		if fault != "" {
			row.Faults = append(row.Faults, Fault{Column: c.Name, Value: text, Message: fault})
		}
	}
	return row
}

// malformed says why a record's fields cannot be given to the columns.
func (l *layout) malformed(record Record) string {
	switch n := len(record.Fields); {
	case record.Fault != "" || l.grid.IsSheet():
		return record.Fault
	case n != l.width:
		return fmt.Sprintf("The line has %d field(s) where %d are expected.", n, l.width)
	case l.header != nil && n > len(l.header) && !allBlank(record.Fields[len(l.header):]):
		return fmt.Sprintf("The line has a value beyond the header's %d field(s).", len(l.header))
	}
	return ""
}

// showNUL makes NUL visible. SQL Server's collations ignore it, and many clients cut text at it.
func showNUL(text string) string { return strings.ReplaceAll(text, "\x00", "\u2400") }
