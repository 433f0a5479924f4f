package infer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/ingest"
)

// fewestPeriods is the number of columns such as Jan, Feb, Mar from which a table counts as a cross table.
const fewestPeriods = 3

// table is a draft of the source, by which the files are read as ingest will read them.
type table struct {
	*splitting
	header ingest.Header
	draft  *model.Table
	sample sample
	types  map[*sampledColumn]string // those that a Parquet file declares

	malformed, firstMalformed int // how many lines, and the first
	footers                   []footer
}

func (p *Proposal) readTables(in deliveries) error {
	t := &table{sample: sample{deliveries: len(in.files)}, types: map[*sampledColumn]string{}}
	err := in.first(func(f *ingest.File) (err error) {
		if t.splitting, err = guessDialect(f, in.source); err != nil {
			return err
		}
		err = p.draftTable(t)
		p.noteDateAbove(t)
		// The first rows may be large, and are read again.
		t.grid, t.others = &ingest.Grid{Format: t.grid.Format}, nil
		return err
	})
	if err == nil {
		err = in.each(t.sample.startDelivery, t.read)
	}
	if err != nil {
		return err
	}
	p.dropEmptyColumns(t)
	if len(p.columns) == 0 {
		return FileError{0, errors.New("the file has no column that can be read")}
	}
	p.describeLayout(t)
	p.describeFooter(t.footers)
	if t.malformed > 0 {
		p.note("%d line(s) have too many or too few fields and will be rejected; the first is line %d.", t.malformed, t.firstMalformed)
	}
	p.decideTypes(&t.sample)
	for c, declared := range t.types {
		c.sqlType, c.notes = declared, nil
		c.settings = slices.DeleteFunc(c.settings, func(s setting) bool { return s.key != "from" })
	}
	p.decideKey(&t.sample)
	return nil
}

// draftTable declares a text column for each column of the first file.
func (p *Proposal) draftTable(t *table) error {
	g := t.grid
	t.draft = &model.Table{Format: g.Format, Source: t.source}
	source := &t.draft.Source
	if g.Format == model.Fixed {
		p.draftSpans(t)
		return nil
	}
	t.header = guessHeader(g)
	source.NoHeader = t.header.Rows == nil
	width, _ := ingest.CommonWidth(g.Head)
	for _, record := range g.Head {
		if g.IsSheet() && record.Line > t.header.Line() {
			width = max(width, len(record.Fields))
		}
	}
	if width = max(width, len(t.header.Cells)); width > mostColumns {
		return fmt.Errorf("the file has %d columns, and a source has from 1 to %d", width, mostColumns)
	}
	p.draftSheets(t)
	p.draftColumns(t, width)
	isNamed := slices.ContainsFunc(t.draft.Columns, (*model.Column).HasHeader)
	if !isNamed || len(t.header.Rows) > 1 {
		for _, row := range t.header.Rows {
			source.HeaderLines = append(source.HeaderLines, row.Line)
		}
	}
	if !isNamed && g.Format == model.CSV && width > 1 {
		source.Separator = g.Separator
	}
	return nil
}

// addColumn enters a column in the proposal, the draft and the sample.
func (t *table) addColumn(c *column, drafted model.Column) *sampledColumn {
	drafted.Name, drafted.Type = c.name, tsql.MustType("nvarchar(max)")
	t.draft.Columns = append(t.draft.Columns, &drafted)
	return t.sample.addColumn(c, newProfile(t.grid.Format == model.Parquet))
}

func (p *Proposal) draftSpans(t *table) {
	spans, first := findSpans(t.grid.Head), []rune(t.grid.Head[0].Raw)
	spans = spans[:min(len(spans), mostColumns)]
	var labels []ingest.Field
	for _, span := range spans {
		labels = append(labels, ingest.Field{Text: string(first[min(span.First-1, len(first)):min(span.Last, len(first))])})
	}
	if t.draft.Source.NoHeader = filled(labels) < len(spans) || numberRun.MatchString(string(first)); t.draft.Source.NoHeader {
		clear(labels)
	} else {
		t.draft.Source.HeaderLines = []int{t.grid.Head[0].Line}
	}
	for i, span := range spans {
		c := p.addColumn(cmp.Or(Name(labels[i].Text), "Column"+strconv.Itoa(i+1)))
		c.set("from", quote(span.String()))
		t.addColumn(c, model.Column{Placement: model.Placement{Span: span}})
	}
	p.note("The columns are cut where all lines have a blank. Divide those that hold several values without one.")
}

// draftSheets reads all sheets as one delivery if they have the same header.
func (p *Proposal) draftSheets(t *table) {
	source := &t.draft.Source
	if !t.grid.IsSheet() || len(t.others) == 0 && source.Sheet == "" {
		return
	}
	keys := func(h ingest.Header) []string { return slices.Sorted(maps.Keys(headerUses(h))) }
	if source.Sheet == "" {
		source.Sheet = t.grid.Sheet
		differs := func(g *ingest.Grid) bool { return !slices.Equal(keys(guessHeader(g)), keys(t.header)) }
		if t.header.Rows != nil && !slices.ContainsFunc(t.others, differs) {
			source.Sheet = "*"
		}
	}
	if strings.ContainsAny(source.Sheet, "*?") {
		c := p.addColumn("Sheet")
		c.set("from", quote(model.FromSheet))
		t.addColumn(c, model.Column{From: model.FromSheet})
	}
}

func (p *Proposal) draftColumns(t *table, width int) {
	uses := headerUses(t.header)
	var crossed []int
	if len(t.header.Rows) == 1 {
		crossed = periods(t.header.Rows[0].Fields)
	}
	if len(crossed) < fewestPeriods || crossed[0] == 0 || slices.ContainsFunc(crossed, func(position int) bool {
		return uses[ingest.HeaderKey(t.header.Names(position)...)] > 1
	}) {
		crossed = nil
	}
	for position := range width {
		if slices.Contains(crossed, position) {
			if position == crossed[0] {
				p.draftUnpivot(t)
			}
			continue
		}
		names := t.header.Names(position)
		key := ingest.HeaderKey(names...)
		c := p.addColumn(cmp.Or(Name(strings.Join(names, " ")), "Column"+strconv.Itoa(position+1)))
		var drafted model.Column
		switch last := len(names) - 1; {
		case key == "" || uses[key] > 1 || isPseudoField.MatchString(names[last]):
			drafted.Position, drafted.Optional = position+1, key == ""
			c.set("from", strconv.Itoa(position+1))
		case last > 0:
			drafted.Groups, drafted.From = names[:last], names[last]
			c.set("from", quoteList(names))
		default:
			if drafted.From = names[0]; ingest.HeaderKey(c.name) != key {
				c.set("from", quote(strings.TrimSpace(names[0])))
			}
		}
		if sampled := t.addColumn(c, drafted); position < len(t.grid.Types) && t.grid.Types[position] != "" {
			t.types[sampled] = t.grid.Types[position]
		}
	}
}

// isPseudoField matches the headers that `from` would take for something else.
var isPseudoField = regexp.MustCompile(`^\s*#(file|ordinal|sheet|cell\()`)

func (p *Proposal) draftUnpivot(t *table) {
	unpivoted := model.Column{Placement: model.Placement{Unpivoted: true}}
	t.addColumn(p.addColumn("Period"), unpivoted)
	t.addColumn(p.addColumn("Value"), unpivoted)
	added := t.draft.Columns[len(t.draft.Columns)-2:]
	t.draft.Source.Unpivot = &model.Unpivot{Names: []*model.Column{added[0]}, Value: added[1]}
}

func isMalformed(row ingest.Row) bool { return len(row.Faults) > 0 && row.Faults[0].Column == "" }

// clipRow lets go of the text of a long line.
func clipRow(row ingest.Row) ingest.Row {
	row.Values = nil
	if len(row.Record.Raw) <= longestValue {
		return row
	}
	row.Record.Raw = clip(row.Record.Raw)
	for _, fields := range [][]ingest.Field{row.Fields, row.Record.Fields} {
		for i := range fields {
			fields[i].Text = strings.Clone(clip(fields[i].Text))
		}
	}
	for i := range row.Faults {
		row.Faults[i].Value = ""
	}
	return row
}

// read samples the rows of a file, but for those at its end that are no data.
func (t *table) read(f *ingest.File) error {
	var last [][]ingest.Row // the rows of each of the last lines
	lines := 0
	err := f.Sample(t.draft, func(row ingest.Row) error {
		row = clipRow(row)
		if n := len(last) - 1; n >= 0 && last[n][0].Number == row.Number && last[n][0].Part == row.Part {
			last[n] = append(last[n], row)
			return nil
		}
		if len(last) > 0 && last[0][0].Part != row.Part {
			t.finishPart(last, lines)
			last, lines = nil, 0
		}
		if lines, last = lines+1, append(last, []ingest.Row{row}); len(last) > longestFooter+1 {
			t.add(last[0])
			last = last[1:]
		}
		return nil
	})
	t.finishPart(last, lines)
	return err
}

func (t *table) finishPart(last [][]ingest.Row, lines int) {
	var rows []ingest.Row
	for _, line := range last {
		rows = append(rows, line[0])
	}
	found := t.findFooter(rows, lines)
	t.footers = append(t.footers, found)
	for _, line := range last[:len(last)-found.lines()] {
		t.add(line)
	}
}

func (t *table) add(rows []ingest.Row) {
	for _, row := range rows {
		if isMalformed(row) {
			t.malformed, t.firstMalformed = t.malformed+1, cmp.Or(t.firstMalformed, row.Number)
			continue
		}
		for i, c := range t.sample.columns {
			f := row.Fields[i]
			c.add(f)
			if c.isUnreadable = c.isUnreadable || f.Kind == ingest.Unreadable; f.Kind == ingest.Bytes && f.Shown == "" {
				t.types[c] = "varbinary(max)"
			}
		}
	}
}

// dropEmptyColumns leaves out the columns that have neither a header nor a value, and Parquet's lists and groups.
func (p *Proposal) dropEmptyColumns(t *table) {
	var kept []*sampledColumn
	p.columns = nil
	for i, c := range t.sample.columns {
		switch isNameless := t.draft.Columns[i].Optional && t.header.Rows != nil; {
		case c.isUnreadable && c.longest == 0:
			p.note("%s is left out: it holds a list, a group or values of an unknown type.", c.name)
		case !isNameless || c.longest > 0:
			kept, p.columns = append(kept, c), append(p.columns, c.column)
		}
	}
	t.sample.columns = kept
}

func (p *Proposal) describeLayout(t *table) {
	source := t.draft.Source
	if t.grid.Format != model.CSV {
		p.settings = slices.Insert(p.settings, 0, setting{key: "format", value: quote(string(t.grid.Format))})
	}
	if t.grid.IsSheet() || t.grid.Format == model.Parquet {
		p.settings = slices.DeleteFunc(p.settings, func(s setting) bool { return s.key == "encoding" })
	}
	switch {
	case t.grid.Format == model.CSV && source.Separator != "":
		p.set("separator", quote(source.Separator), "")
	case !t.grid.IsSheet() || source.Sheet == "":
	case t.source.Sheet != "":
		p.set("sheet", quote(source.Sheet), "")
	case source.Sheet == "*":
		p.set("sheet", quote(source.Sheet), "all sheets have the same header; choose some with --sheet")
	default:
		p.set("sheet", quote(source.Sheet), "the workbook has others; choose one with --sheet")
	}
	if source.Quote != "" {
		p.set("quote", quote(source.Quote), "")
	}
	if source.Escape != "" {
		p.set("escape", literal(source.Escape), "")
	}
	p.describeHeader(t)
	var patterns []string
	for _, pattern := range source.SkipLines {
		patterns = append(patterns, literal(pattern.String()))
	}
	if patterns != nil {
		p.set("skip_lines", "["+strings.Join(slices.Compact(patterns), ", ")+"]", "")
	}
	if u := source.Unpivot; u != nil {
		p.set("unpivot", fmt.Sprintf("{ name = %s, value = %s }", quote(u.Names[0].Name), quote(u.Value.Name)),
			"each column that is not declared gives a row")
	}
}

func (p *Proposal) describeHeader(t *table) {
	source := t.draft.Source
	switch lines := source.HeaderLines; {
	case t.grid.Format == model.Parquet:
	case source.NoHeader && t.grid.Format != model.Fixed:
		p.set("header", "false", "the first row looks like data")
	case len(lines) == 1:
		p.set("header", strconv.Itoa(lines[0]), "")
	case len(lines) > 1:
		p.set("header", strings.ReplaceAll(fmt.Sprint(lines), " ", ", "), "")
	}
}

func (p *Proposal) noteDateAbove(t *table) {
	for _, record := range slices.Concat(t.grid.Head, t.grid.Skipped) {
		isAbove := record.Skipped && record.Line < t.grid.Head[0].Line || t.header.Rows != nil && record.Line < t.header.Rows[0].Line
		if at := slices.IndexFunc(record.Fields, isDateAbove); isAbove && at >= 0 {
			p.note(`%q stands above the rows; a column with from = "#cell(%d,%d)" takes it.`, record.Fields[at].Text, record.Line, at+1)
			return
		}
	}
}

func isDateAbove(f ingest.Field) bool {
	return f.Kind == ingest.DateTime || looksPeriod.MatchString(f.Text) || len(f.Text) == len("yyyyMMdd") && findDate(f.Text, "yyyyMMdd") == 0
}
