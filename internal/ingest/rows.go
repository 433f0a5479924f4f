package ingest

import (
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// Row is a row of E1.
type Row struct {
	Number int
	Part   string           // the member of an archive, or one of several sheets, in which Number counts
	Values []sql.NullString // of the declared columns
	Faults []Fault
	// Corrects is the _RejectedId of the rejected row that this one was exported from.
	Corrects sql.NullInt64

	// Only Sample fills these two, for infer.
	Record Record
	Fields []Field // of the declared columns, before they became text
}

// Fault is an entry of E1's _Faults. Without a Column it rejects the row as malformed.
type Fault struct {
	Column  string `json:"column,omitempty"`
	Value   string `json:"value"`
	Message string `json:"message"`
	// Key is the business key of a malformed line whose first fields are that key. Only erasure relies on it.
	Key []string `json:"key,omitempty"`
}

// Ending describes how a file ends.
type Ending struct {
	Footer   [][]string // the keys that the lines dropped by skip_footer would have as rows
	LastLine LastLine
}

// ReadRows hands each row of a file, packed or not, to emit.
func ReadRows(r io.Reader, name string, t *model.Table, delta bool, emit func(Row) error) (ending Ending, err error) {
	delivered := NewFile(name, r)
	defer delivered.Close()
	err = delivered.Unpack(t.Source, func(f *File) error {
		grids, err := f.Grids(t.Source)
		if err != nil {
			return err
		}
		layouts, err := chooseLayouts(grids, t, delta)
		if err != nil {
			err = cmp.Or(grids[0].text.misread(), err) // which garbles a header
			if f.Member != "" && t.Source.Members == "" {
				return fmt.Errorf(`%w. If this file does not hold data, choose which files of the archive to read, as in members = "*.csv"`, err)
			}
			return err
		}
		reader := &rowReader{file: f, emit: emit}
		err = reader.readAll(layouts)
		if ending.Footer = append(ending.Footer, reader.droppedKeys...); grids[0].text != nil {
			ending.LastLine = max(ending.LastLine, grids[0].text.lastLine)
		}
		return err
	})
	return ending, err
}

// Sample reads an unpacked file as ReadRows does, but never as corrections, and keeps the rows' fields.
func (f *File) Sample(t *model.Table, emit func(Row) error) error {
	grids, err := f.Grids(t.Source)
	if err != nil {
		return err
	}
	layouts, err := findLayouts(grids, t)
	if err != nil {
		return err
	}
	return (&rowReader{file: f, emit: emit, keepsFields: true}).readAll(layouts)
}

// rowReader turns the records of one file into rows.
type rowReader struct {
	file        *File
	emit        func(Row) error
	keepsFields bool
	part        string
	ordinal     int
	above       filler
	droppedKeys [][]string
	rows        []Row // reused for each record
}

func (r *rowReader) readAll(layouts []*layout) error {
	for _, l := range layouts {
		if err := r.read(l); err != nil && len(layouts) > 1 {
			return fmt.Errorf("sheet %q: %w", l.grid.Sheet, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *rowReader) read(l *layout) error {
	if r.part = r.file.Member; IsSheetPattern(l.table.Source.Sheet) {
		r.part = path.Join(r.part, l.grid.Sheet)
	}
	tail := tail{source: l.table.Source}
	r.above = filler{}
	l.grid.Width = l.width
	watch := newHeaderWatch(l)
	if err := l.grid.Rows(l.header.Line(), func(record Record) error {
		if isHeader, err := watch.take(record); isHeader || err != nil {
			return err
		}
		if row, isRow := tail.push(placed{record, watch.current}); isRow {
			return r.send(row)
		}
		return nil
	}); err != nil {
		return err
	}
	last, dropped, err := tail.finish()
	for i := 0; err == nil && i < len(last); i++ {
		err = r.send(last[i])
	}
	for i, record := range dropped {
		for _, row := range r.rowsOf(record, r.ordinal+1+i) {
			if len(row.Faults) == 0 {
				r.droppedKeys = append(r.droppedKeys, row.key(l.table))
			}
		}
	}
	return err
}

func (r *rowReader) send(record placed) error {
	corrects, err := record.layout.corrects(record.Record)
	rows := r.rowsOf(record, r.ordinal+1)
	r.ordinal += min(1, len(rows))
	for _, row := range rows {
		if row.Corrects = corrects; err == nil {
			err = r.emit(row)
		}
	}
	return err
}

// rowsOf maps a record to the declared columns. That is one row, unless it is a heading or the source unpivots.
func (r *rowReader) rowsOf(p placed, ordinal int) []Row {
	l, record := p.layout, p.Record
	if l.grid.Format == model.Fixed {
		record = l.cutFields(record)
	}
	if r.above.take(l, record) {
		return nil
	}
	row := Row{Number: record.Line, Part: r.part, Values: make([]sql.NullString, len(l.table.Columns))}
	if r.keepsFields {
		row.Record, row.Fields = record, make([]Field, len(row.Values))
	}
	if fault := l.malformed(record); fault != "" {
		if l.table.Source.Escape == "" && strings.Contains(record.Raw, `\"`) {
			fault += escapeHint
		}
		row.Faults = []Fault{{Value: showNUL(record.Raw), Message: fault, Key: l.leadingKey(record)}}
		return []Row{row}
	}
	for i, c := range l.table.Columns {
		switch position := l.positions[i]; {
		case position != absent && c.FillDown:
			row.set(l.table, i, r.above[c])
		case position != absent:
			row.set(l.table, i, l.field(record, i))
		case c.From == model.FromFile:
			row.set(l.table, i, Field{Text: r.file.Name})
		case c.From == model.FromOrdinal:
			row.set(l.table, i, Field{Text: strconv.Itoa(ordinal)})
		case i < len(l.constants) && l.constants[i].Text != "":
			row.set(l.table, i, l.constants[i])
		}
	}
	if r.rows = append(r.rows[:0], row); l.table.Source.Unpivot != nil {
		r.rows = l.unpivot(row, record)
	}
	for i := range r.rows {
		if row := &r.rows[i]; !r.keepsFields && !model.FitsInput(row.Values) {
			row.Faults = []Fault{{Value: showNUL(record.Text()), Message: model.Oversized, Key: row.key(l.table)}}
			clear(row.Values)
		}
	}
	return r.rows
}

// set gives a field to the table's column i.
func (r *Row) set(t *model.Table, i int, field Field) {
	if r.Fields != nil {
		r.Fields[i] = field
	}
	text, fault := spell(field, t.Columns[i])
	r.Values[i] = sql.NullString{String: text, Valid: true}
	if fault != "" {
		r.Faults = append(r.Faults, Fault{Column: t.Columns[i].Name, Value: text, Message: fault})
	}
}

func (r *Row) key(t *model.Table) []string {
	return slice.Map(t.Key, func(c *model.Column) string { return r.Values[slices.Index(t.Columns, c)].String })
}
