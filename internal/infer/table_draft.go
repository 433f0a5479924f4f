package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/ingest"
)

// fewestPeriods is the number of columns such as Jan, Feb, Mar from which a table counts as a cross table.
const fewestPeriods = 3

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
		return fmt.Errorf("the file has %d columns, but a source can have at most %d", width, mostColumns)
	}
	p.draftSheets(t)
	p.draftColumns(t, g, t.header, width)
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

// draftLater adds the columns of a further file, if its header has a name in common with the first.
func (p *Proposal) draftLater(t *table, f *ingest.File) error {
	d, err := split(f, t.draft.Source)
	if err != nil || t.headed == nil || t.draft.Source.Unpivot != nil {
		return nil // reading its rows reports the error
	}
	for _, g := range append([]*ingest.Grid{d.grid}, d.others...) {
		if len(g.Head) == 0 {
			continue
		}
		header := guessHeader(g)
		if uses := headerUses(header); slices.ContainsFunc(t.headed, func(h *headed) bool { return uses[h.keys[0]] > 0 }) {
			p.draftColumns(t, g, header, len(header.Cells))
		}
	}
	if len(p.columns) > mostColumns {
		return fmt.Errorf("the files have %d columns, but a source can have at most %d", len(p.columns), mostColumns)
	}
	return nil
}

// declare notes the type that a Parquet file gives a column. Where files differ, the values decide.
func (t *table) declare(c *sampledColumn, sqlType string) {
	if known, isKnown := t.types[c]; isKnown && known != sqlType {
		sqlType = ""
	}
	t.types[c] = sqlType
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
	p.note("The columns are split where all lines have a blank. Split a column further if it holds several values.")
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
	if ingest.IsSheetPattern(source.Sheet) {
		c := p.addColumn("Sheet")
		c.set("from", quote(model.FromSheet))
		t.addColumn(c, model.Column{From: model.FromSheet})
	}
}

// draftColumns declares the columns of a file that the files before it did not have.
func (p *Proposal) draftColumns(t *table, g *ingest.Grid, header ingest.Header, width int) {
	uses, seen := headerUses(header), map[string]int{}
	var crossed []int
	if len(header.Rows) == 1 {
		crossed = periods(header.Rows[0].Fields)
	}
	if len(crossed) < fewestPeriods || crossed[0] == 0 || slices.ContainsFunc(crossed, func(position int) bool {
		return uses[ingest.HeaderKey(header.Names(position)...)] > 1
	}) {
		crossed = nil
	}
	for _, folder := range g.Folders {
		if uses[ingest.HeaderKey(folder.Name)] == 0 && header.Rows != nil {
			p.draftHeader(t, []string{folder.Name}, 1, uses)
		}
	}
	for position := range width {
		names := header.Names(position)
		switch key := ingest.HeaderKey(names...); {
		case slices.Contains(crossed, position):
			if position == crossed[0] {
				p.draftUnpivot(t)
			}
		case key == "" && t.files == 0:
			c := p.addColumn("Column" + strconv.Itoa(position+1))
			c.set("from", strconv.Itoa(position+1))
			t.addColumn(c, model.Column{Position: position + 1, Optional: true})
		case key != "":
			seen[key]++
			if c := p.draftHeader(t, names, seen[key], uses); position < len(g.Types) && g.Types[position] != "" {
				t.declare(c, g.Types[position])
			}
		}
	}
	t.files++
}

func (p *Proposal) draftUnpivot(t *table) {
	unpivoted := model.Column{Placement: model.Placement{Unpivoted: true}}
	t.addColumn(p.addColumn("Period"), unpivoted)
	t.addColumn(p.addColumn("Value"), unpivoted)
	added := t.draft.Columns[len(t.draft.Columns)-2:]
	t.draft.Source.Unpivot = &model.Unpivot{Names: []*model.Column{added[0]}, Value: added[1]}
}
