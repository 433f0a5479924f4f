package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/xuri/excelize/v2"
)

// merge is the first column of a merged cell that spans several rows.
type merge struct{ column, top, bottom int32 }

var mergeTag = regexp.MustCompile(`<(?:\w+:)?mergeCell\s[^>]*ref\s*=\s*["']([$\w]+):([$\w]+)["']`)

// readMerges lists a sheet's merged cells from the top down. They are stored after the rows, so this needs a separate pass.
// It looks at the tags without parsing them, which would double the time that a sheet takes.
func readMerges(r io.Reader) (merges []merge, err error) {
	for tags := bufio.NewReaderSize(r, bufferSize); ; {
		tag, err := tags.ReadSlice('>')
		if errors.Is(err, io.EOF) {
			slices.SortFunc(merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
			return merges, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, fmt.Errorf("a worksheet is damaged: %w", err)
		}
		if !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if corners := mergeTag.FindSubmatch(tag); corners != nil {
			column, top, err := excelize.CellNameToCoordinates(string(corners[1]))
			_, bottom, bottomErr := excelize.CellNameToCoordinates(string(corners[2]))
			if err := cmp.Or(err, bottomErr); err != nil {
				return nil, fmt.Errorf("a merged cell is damaged: %w", err)
			}
			if bottom > top {
				merges = append(merges, merge{int32(column), int32(top), int32(bottom)})
			}
		}
	}
}

// mergeFiller repeats the value of a merged cell in each of its rows. It does not repeat it to the right, where an
// amount would count several times.
type mergeFiller struct {
	ahead []merge
	open  map[int32]mergedValue // by column
}

type mergedValue struct {
	field  Field
	bottom int32
}

// fill takes the records of a sheet from the top down.
func (m *mergeFiller) fill(record *Record) {
	for ; len(m.ahead) > 0 && int(m.ahead[0].top) <= record.Line; m.ahead = m.ahead[1:] {
		if next := m.ahead[0]; int(next.top) == record.Line && !record.Field(int(next.column)-1).IsBlank() {
			m.open[next.column] = mergedValue{record.Fields[next.column-1], next.bottom}
		}
	}
	for column, value := range m.open {
		if int(value.bottom) < record.Line {
			delete(m.open, column)
		} else {
			record.put(int(column), value.field)
		}
	}
}

// put sets the field in a column, counted from 1.
func (r *Record) put(column int, field Field) {
	for len(r.Fields) < column {
		r.Fields = append(r.Fields, Field{})
	}
	r.Fields[column-1] = field
}
