package ingest

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// element is the start or the end of an element in a workbook's part.
type element struct {
	name       string
	attributes []xml.Attr
	end        bool
	text       []byte // at the end of a cell or a shared string: its value, valid until the next element
}

func (e element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// elements streams a part to its last byte, at which the archive's checksum is verified.
func (b *workbook) elements(part string) iter.Seq2[element, error] {
	return func(yield func(element, error) bool) {
		r, err := b.open(part)
		if err != nil {
			yield(element{}, err)
			return
		}
		defer func() { _ = r.Close() }()
		tokens, walk := newPartTokens(part, r), partWalk{}
		for {
			token, err := tokens.Token()
			if errors.Is(err, io.EOF) {
				if walk.depth == 0 {
					return
				}
				err = fmt.Errorf("%s is damaged: it ends too early", part)
			}
			var e element
			if err == nil {
				e, err = walk.step(token)
			}
			if err != nil {
				yield(element{}, err)
				return
			}
			if e.name != "" && !yield(e, nil) {
				return
			}
		}
	}
}

// partWalk gathers the text of a cell or a shared string from its runs.
type partWalk struct {
	depth             int
	text              []byte
	inValue, phonetic bool
}

func (w *partWalk) step(token xml.Token) (e element, err error) {
	switch t := token.(type) {
	case xml.StartElement:
		e = element{name: t.Name.Local, attributes: t.Attr}
		w.depth++
		w.inValue = !w.phonetic && (e.name == "v" || e.name == "t")
		w.phonetic = w.phonetic || e.name == "rPh"
		if e.name == "c" || e.name == "si" {
			w.text = w.text[:0]
		}
	case xml.EndElement:
		e = element{name: t.Name.Local, end: true, text: w.text}
		w.depth--
		w.inValue = false
		w.phonetic = w.phonetic && e.name != "rPh"
	case xml.CharData:
		if w.inValue {
			w.text = append(w.text, t...)
		}
	}
	if len(w.text) > maxCell {
		err = errLongCell
	}
	return e, err
}

func (b *workbook) records(part string, below int, merges []merge, skipLines []*regexp.Regexp) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		rows, merged := rowBuilder{book: b}, mergeFiller{merges, map[int32]mergedValue{}}
		for e, err := range b.elements(part) {
			if err == nil {
				err = rows.add(e)
			}
			if err != nil {
				yield(Record{}, err)
				return
			}
			if !e.end || e.name != "row" || allBlank(rows.record.Fields) {
				continue
			}
			record := rows.record
			if record.Line <= below {
				continue // so a merged cell of the header does not become a value
			}
			if merged.fill(&record); record.size() > maxLine {
				yield(Record{}, longRow(record.Line))
				return
			}
			record.Skipped = skipLines != nil && isSkipped(record.Text(), skipLines)
			if !yield(record, nil) {
				return
			}
		}
	}
}

// rowBuilder puts the cells of a row in their places. Rows and cells without a reference follow the previous one.
type rowBuilder struct {
	book   *workbook
	record Record
	column int // 1-based
	size   int // of the row so far
	cell   cell
}

func (r *rowBuilder) add(e element) (err error) {
	switch {
	case e.name == "row" && !e.end:
		r.record, r.column, r.size = Record{Line: r.record.Line + 1, Fields: make([]Field, 0, len(r.record.Fields))}, 0, 0
		if number := e.attribute("r"); number != "" {
			r.record.Line, err = strconv.Atoi(number)
		}
	case e.name == "c" && !e.end:
		r.cell = cell{kind: e.attribute("t"), style: e.attribute("s")}
		r.column++
		if reference := e.attribute("r"); reference != "" {
			r.column, _, err = excelize.CellNameToCoordinates(reference)
		}
	case e.name == "c":
		r.cell.value = string(e.text)
		if err = r.place(); r.size > maxLine {
			return longRow(r.record.Line)
		}
	case e.name == "f":
		r.cell.formula = true
	case e.name == "v":
		r.cell.stored = true
	}
	if err != nil {
		return fmt.Errorf("row %d of the worksheet is damaged: %w", r.record.Line, err)
	}
	return nil
}

func (r *rowBuilder) place() error {
	field, err := r.book.field(r.cell)
	if err != nil || field.Text == "" {
		return err
	}
	if r.column < 1 || r.column > maxFields {
		return excelize.ErrColumnNumber
	}
	r.record.put(r.column, field)
	r.size += len(field.Text)
	return nil
}
