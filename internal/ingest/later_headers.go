package ingest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// placed is a record with the layout of the header above it.
type placed struct {
	Record
	layout *layout
}

// headerWatch recognizes the later headers of concatenated files, and of reports that are printed page by page.
// Each defines the columns of the rows below it.
type headerWatch struct {
	first, current *layout
	matcher        matcher
	byLength       map[int][]string // the names in the top row of the first header, for a quick look at every record
	pending        []Record         // the rows of a header that is not complete yet
	recent         []Record         // the records within reach of a #cell above the next header
	reach          int
}

func newHeaderWatch(l *layout) *headerWatch {
	w := &headerWatch{first: l, current: l, matcher: newMatcher(l.table, l.grid), byLength: map[int][]string{}}
	if l.header.Rows == nil || l.grid.Format == model.Parquet {
		return w
	}
	for _, f := range l.header.Rows[0].Fields {
		if name := strings.TrimSpace(f.Text); name != "" {
			w.byLength[len(name)] = append(w.byLength[len(name)], name)
		}
	}
	for _, c := range l.table.Columns {
		if c.CellRow > 0 {
			w.reach = max(w.reach, l.header.Line()-c.CellRow+1)
		}
	}
	return w
}

// take reports whether a record belongs to a header.
func (w *headerWatch) take(record Record) (bool, error) {
	if w.reach > 0 {
		w.recent = append(w.recent[max(0, len(w.recent)-w.reach):], record)
	}
	if record.Skipped || w.pending == nil && !w.startsHeader(record) {
		return false, nil
	}
	if w.pending = append(w.pending, record); len(w.pending) < len(w.first.header.Rows) {
		return true, nil
	}
	next, err := w.layoutUnder(NewHeader(w.pending))
	if err != nil {
		return false, err
	}
	w.current, w.pending, next.grid.Width = next, nil, next.width
	return true, nil
}

// startsHeader reports whether a record has the names of the first header, in any order, or most of the declared
// names, those of the key among them. Where some are missing, a number shows that the others are values by chance.
func (w *headerWatch) startsHeader(record Record) bool {
	if !slices.ContainsFunc(record.Fields, w.isName) {
		return false
	}
	first := w.first
	if slices.Equal(sortedKeys(record), sortedKeys(first.header.Rows[0])) {
		// In a file of one column, a value may well equal the header.
		return len(first.header.Cells) > 1 || record.HasBOM || first.grid.Format == model.Fixed
	}
	if (len(first.header.Rows) > 1 || first.table.Source.Unpivot != nil) && w.repeatsDeclaredNames(record) {
		return true
	}
	if len(first.header.Rows) > 1 {
		return false
	}
	m := w.matcher.match(NewHeader([]Record{record}))
	lacksKey := slices.ContainsFunc(first.table.Key, func(c *model.Column) bool {
		i := slices.Index(first.table.Columns, c)
		return c.HasHeader() && m.positions[i] == absent && first.positions[i] != absent
	})
	isRow := lacksKey || !m.isComplete() && slices.ContainsFunc(record.Fields, isNumberLike)
	return m.found > 0 && record.HasBOM || m.found > 1 && 2*m.found >= first.found && !isRow
}

// repeatsDeclaredNames reports whether a record has the top row's names wherever they are those of declared columns.
// That is all that the headers of two cross tables have in common.
func (w *headerWatch) repeatsDeclaredNames(record Record) bool {
	repeats := false
	for i, position := range w.first.positions {
		if c := w.first.table.Columns[i]; position != absent && c.HasHeader() && len(c.Groups) == 0 {
			top := w.first.header.Rows[0].Field(position)
			if HeaderKey(record.Field(position).Text) != HeaderKey(top.Text) {
				return false
			}
			repeats = repeats || !top.IsBlank()
		}
	}
	return repeats
}

func (w *headerWatch) isName(f Field) bool {
	text := strings.TrimSpace(f.Text)
	return slices.ContainsFunc(w.byLength[len(text)], func(name string) bool { return strings.EqualFold(name, text) })
}

// isNumberLike reports whether a field is a number, or a date in numbers.
func isNumberLike(f Field) bool {
	return strings.ContainsAny(f.Text, "0123456789") && strings.Trim(f.Text, " ,-./0123456789") == ""
}

func sortedKeys(record Record) []string {
	keys := slice.Map(record.Fields, func(f Field) string { return HeaderKey(f.Text) })
	return slices.Sorted(slices.Values(slices.DeleteFunc(keys, func(key string) bool { return key == "" })))
}

func (w *headerWatch) layoutUnder(header Header) (*layout, error) {
	first, next := w.first, *w.current
	next.header = header
	next.constants = w.constantsAbove(header)
	if first.grid.Format == model.Fixed {
		return &next, nil
	}
	next.match = w.matcher.match(header)
	if next.width = first.width; len(header.Cells) != len(first.header.Cells) {
		next.width = len(header.Cells)
	}
	if err := next.checkHeader(); err != nil {
		return nil, err
	}
	for i, c := range first.table.Columns {
		if at := next.positions[i]; c.Position > 0 && at != absent && HeaderKey(header.Names(at)...) != HeaderKey(first.header.Names(at)...) {
			return nil, fmt.Errorf("the header on line %d has %q as field %d, where the one on line %d has %q; deliver the parts as files",
				header.Line(), next.shownLabel(at), at+1, first.header.Line(), first.shownLabel(at))
		}
	}
	if next.rejectedID > 0 {
		next.rejectedID = next.findRejectedID()
	}
	return &next, next.checkPositions()
}

// constantsAbove reads each #cell again if, at the same distance above a later header, there is a line that is not data.
func (w *headerWatch) constantsAbove(header Header) []Field {
	constants := slices.Clone(w.current.constants)
	for i, c := range w.first.table.Columns {
		for _, record := range recordsOn([]int{c.CellRow + header.Line() - w.first.header.Line()}, w.recent) {
			if c.CellRow > 0 && (record.Skipped || w.current.malformed(record) != "") {
				constants[i] = cellOf(record, c)
			}
		}
	}
	return constants
}
