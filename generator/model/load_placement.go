package model

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

var (
	spanForm = regexp.MustCompile(`^\s*(\d{1,8})(?:\s*-\s*(\d{1,8}))?\s*$`)
	cellForm = regexp.MustCompile(`^#cell\(\s*(\d{1,3})\s*,(.*)\)$`)
)

// parseSpan reads 9-28 or 9. It gives the zero Span for anything else.
func parseSpan(text string) Span {
	parts := spanForm.FindStringSubmatch(text)
	if parts == nil {
		return Span{}
	}
	first, _ := strconv.Atoi(parts[1])
	last, err := strconv.Atoi(parts[2])
	if err != nil {
		last = first
	}
	if first < 1 || last < first {
		return Span{}
	}
	return Span{first, last}
}

// placeColumn resolves a source column's `from`.
func (l *loader) placeColumn(t *Table, c *Column, from *fromSpec, at place) {
	switch {
	case from == nil && t.Format == Fixed:
		l.errorf(at, `give the column's characters, as in from = "9-28"`)
	case from == nil && t.Source.NoHeader:
		c.Position = len(t.Columns)
	case from == nil:
	case from.Position != nil && t.Format == Fixed:
		l.errorf(at.key("from"), `give the first and the last character, as in from = "9-28"`)
	case from.Position != nil:
		if c.Position = *from.Position; c.Position < 1 || !t.Format.IsRowFile() {
			l.errorf(at.key("from"), "a position counts from 1, and only CSV files and workbooks have one")
		}
	case from.Name != nil:
		l.placeByName(t, c, *from.Name, at.key("from"))
	case len(from.Headers) == 0 || len(from.Headers) > len(t.Source.HeaderLines) || t.Format == Fixed:
		l.errorf(at.key("from"), "a list needs one name per header row; declare those rows, as in header = [1, 2]")
	default:
		last := len(from.Headers) - 1
		c.Groups, c.From = from.Headers[:last], from.Headers[last]
	}
}

func (l *loader) placeByName(t *Table, c *Column, name string, at place) {
	c.From = name
	switch {
	case name == FromFile || name == FromOrdinal:
	case name == FromSheet && t.Format.IsRowFile():
		if t.Format != XLSX && t.Format != CSV {
			l.errorf(at, "only a workbook has sheets")
		}
	case strings.HasPrefix(name, "#cell(") && t.Format.IsRowFile():
		l.placeCell(t, c, at)
	case t.Format == Fixed:
		if c.Span = parseSpan(name); c.Span == (Span{}) {
			l.errorf(at, `give the first and the last character, counted from 1, as in from = "9-28"`)
		}
	case strings.TrimSpace(name) == "" || t.Source.NoHeader:
		l.errorf(at, "there is no header to match, so give the column's position, as in from = 3")
	}
}

func (l *loader) placeCell(t *Table, c *Column, at place) {
	var span Span
	if parts := cellForm.FindStringSubmatch(c.From); parts != nil {
		c.CellRow, _ = strconv.Atoi(parts[1])
		span = parseSpan(parts[2])
	}
	switch {
	case t.Format == Parquet:
		l.errorf(at, "a Parquet file has no cells above its rows")
	case c.CellRow == 0 || span == Span{} || t.Format != Fixed && span.Last > span.First:
		l.errorf(at, "give the row and the column from 1, as in #cell(1,13), or in a fixed-width file the characters, as in #cell(1,3-10)")
	case t.Format == Fixed:
		c.Span = span
	default:
		c.Position = span.First
	}
}

// setUnpivot resolves `unpivot`. It must run after the columns are added.
func (l *loader) setUnpivot(t *Table, spec *sourceSpec, at place) {
	if spec.Unpivot == nil {
		return
	}
	if t.Source.NoHeader {
		l.errorf(at, "needs a header, because the names come from it")
	}
	if names := len(spec.Unpivot.Name); names > 1 && names != len(t.Source.HeaderLines) {
		l.errorf(at.key("name"), "name one column, or one for each row of the header")
	}
	names := l.findColumns(t, spec.Unpivot.Name, at.key("name"))
	value := l.findColumn(t, spec.Unpivot.Value, at.key("value"))
	if len(names) == 0 || value == nil {
		return
	}
	t.Source.Unpivot = &Unpivot{Names: names, Value: value}
	for _, c := range append(slices.Clone(names), value) {
		if c.Unpivoted || spec.Columns[slices.Index(t.Columns, c)].From != nil || c.Aliases != nil || c.FillDown {
			l.errorf(at, "%s is filled by unpivot, so it cannot have from, aliases or fill_down, or be named twice", c.Name)
		}
		c.Unpivoted = true
	}
}

// setFallbacks resolves what stands in for a column's value where `from` finds none. It must run after placeColumn.
func (l *loader) setFallbacks(c *Column, spec *sourceColumnSpec, at place) {
	c.Aliases, c.FillDown, c.Default = spec.Aliases, spec.FillDown, string(or(spec.Default, ""))
	isBlank := func(text string) bool { return strings.Trim(text, sqltype.Blanks) == "" }
	isField := func(text string) bool { return text == FromSheet || slices.Contains(pseudoFields, text) }
	if len(c.Aliases) > 0 && (!c.HasHeader() || slices.ContainsFunc(c.Addresses(), isField) || slices.ContainsFunc(c.Aliases, isBlank)) {
		l.errorf(at.key("aliases"), "from and each alias must be a header or a path")
	}
	switch {
	case spec.Default == nil:
	case isBlank(c.Default):
		l.errorf(at.key("default"), `blank text is NULL; write a value such as "(none)", or set optional = true`)
	case c.Prepare != "":
		l.errorf(at.key("default"), "cannot be combined with prepare; let prepare return the default")
	default:
		// As a prepare, the default also holds for the rows that other tools deliver.
		text := tsql.F("%s", c.Delivered())
		c.Prepare = tsql.F("CASE WHEN %s THEN %s ELSE %s END", sqltype.NotBlank(text), text, tsql.Text(c.Default))
	}
}

// Addresses lists the headers or paths at which the column's value is looked for, in that order.
func (c *Column) Addresses() []string { return append([]string{c.From}, c.Aliases...) }

// MayBeAbsent reports whether a file may lack the column.
func (c *Column) MayBeAbsent() bool { return c.Optional || c.Default != "" }
