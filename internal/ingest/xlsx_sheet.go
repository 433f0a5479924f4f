package ingest

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/generator/slice"
)

// readRows emits the rows of a worksheet below a line.
func (b *workbook) readRows(part string, below int, merges []merge, skipLines []*regexp.Regexp, emit func(Record) error) error {
	rows, merged := rowBuilder{book: b}, mergeFiller{merges, map[int32]mergedValue{}}
	return b.walk(part, rows.start, func(name string, text []byte) error {
		if name == "c" {
			return rows.place(string(text))
		}
		// The rows above are not filled, so that a merged cell of the header does not become a value.
		if name != "row" || allBlank(rows.record.Fields) || rows.record.Line <= below {
			return nil
		}
		record := rows.record
		if merged.fill(&record); record.size() > maxLine {
			return longRow(record.Line)
		}
		record.Skipped = skipLines != nil && isSkipped(record.Text(), skipLines)
		return emit(record)
	})
}

// rowBuilder puts the cells of a row in their places. Rows and cells without a reference follow the previous one.
type rowBuilder struct {
	book   *workbook
	record Record
	column int // 1-based
	size   int // of the row so far
	cell   cell
}

func (r *rowBuilder) start(e xml.StartElement) (err error) {
	switch e.Name.Local {
	case "row":
		r.record, r.column, r.size = Record{Line: r.record.Line + 1, Fields: make([]Field, 0, len(r.record.Fields))}, 0, 0
		if number := attribute(e, "r"); number != "" {
			r.record.Line, err = strconv.Atoi(number)
		}
	case "c":
		r.cell = cell{kind: attribute(e, "t"), style: attribute(e, "s")}
		r.column++
		if reference := attribute(e, "r"); reference != "" {
			r.column, _, err = excelize.CellNameToCoordinates(reference)
		}
	case "f":
		r.cell.formula = true
	case "v":
		r.cell.stored = true
	}
	return r.damaged(err)
}

func attribute(e xml.StartElement, name string) string {
	return slice.Find(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }).Value
}

func (r *rowBuilder) damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("row %d of the worksheet is damaged: %w", r.record.Line, err)
}

func (r *rowBuilder) place(value string) error {
	r.cell.value = value
	field, err := r.book.field(r.cell)
	switch r.size += len(field.Text); {
	case err != nil || field.Text == "":
		return r.damaged(err)
	case r.column < 1 || r.column > maxFields:
		return r.damaged(excelize.ErrColumnNumber)
	case r.size > maxLine:
		return longRow(r.record.Line)
	}
	r.record.put(r.column, field)
	return nil
}
