package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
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

// draft enters a column in the proposal, the draft and the sample. The name may be empty.
func (p *Proposal) draft(t *table, name string, drafted model.Column) *sampledColumn {
	c := t.sample.addColumn(p.addColumn(cmp.Or(name, "Column"+strconv.Itoa(len(p.columns)+1))), newProfile(t.grid.Format == model.Parquet))
	drafted.Name, drafted.Type = c.name, tsql.MustType("nvarchar(max)")
	c.drafted, t.draft.Columns = &drafted, append(t.draft.Columns, &drafted)
	return c
}

// draftLater adds the columns of a further file, if its header has a name in common with the first.
func (p *Proposal) draftLater(t *table, f *ingest.File) error {
	d, err := split(f, t.draft.Source)
	if err != nil || t.header.Rows == nil || t.draft.Source.Unpivot != nil {
		return nil //nolint:nilerr // reading its rows reports the error
	}
	for _, g := range append([]*ingest.Grid{d.grid}, d.others...) {
		if len(g.Head) == 0 {
			continue
		}
		header := guessHeader(g)
		uses := headerUses(header)
		if slices.ContainsFunc(t.sample.columns, func(c *sampledColumn) bool { return c.keys != nil && uses[c.keys[0]] > 0 }) {
			p.draftColumns(t, g, header, len(header.Cells))
		}
	}
	if len(p.columns) > mostColumns {
		return fmt.Errorf("the files have %d columns, but a source can have at most %d", len(p.columns), mostColumns)
	}
	return nil
}

func (p *Proposal) draftSpans(t *table) {
	spans, first := findSpans(t.grid.Head), []rune(t.grid.Head[0].Raw)
	labels := slice.Map(spans, func(s model.Span) string {
		return strings.TrimSpace(string(first[min(s.First-1, len(first)):min(s.Last, len(first))]))
	})
	if t.draft.Source.NoHeader = slices.Contains(labels, "") || numberRun.MatchString(string(first)); t.draft.Source.NoHeader {
		clear(labels)
	} else {
		t.draft.Source.HeaderLines = []int{t.grid.Head[0].Line}
	}
	for i, span := range spans[:min(len(spans), mostColumns)] {
		p.draft(t, Name(labels[i]), model.Column{Placement: model.Placement{Span: span}})
	}
	p.note("The columns are split where all lines have a blank. Split a column further if it holds several values.")
}

// draftSheets reads all sheets as one delivery if they have the same header.
func (p *Proposal) draftSheets(t *table) {
	source := &t.draft.Source
	if !t.grid.IsSheet() || len(t.others) == 0 && source.Sheet == "" {
		return
	}
	if source.Sheet == "" {
		source.Sheet = t.grid.Sheet
		differs := func(g *ingest.Grid) bool { return headerID(guessHeader(g)) != headerID(t.header) }
		if t.header.Rows != nil && !slices.ContainsFunc(t.others, differs) {
			source.Sheet = "*"
		}
	}
	if ingest.IsSheetPattern(source.Sheet) {
		p.draft(t, "Sheet", model.Column{From: model.FromSheet})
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
			if unpivoted := (model.Column{Placement: model.Placement{Unpivoted: true}}); position == crossed[0] {
				period := p.draft(t, "Period", unpivoted).drafted
				t.draft.Source.Unpivot = &model.Unpivot{Names: []*model.Column{period}, Value: p.draft(t, "Value", unpivoted).drafted}
			}
		case key == "" && t.files == 0:
			p.draft(t, "Column"+strconv.Itoa(position+1), model.Column{Position: position + 1, Optional: true})
		case key != "":
			seen[key]++
			if c := p.draftHeader(t, names, seen[key], uses); position < len(g.Types) && g.Types[position] != "" {
				c.types = slices.Compact(append(c.types, g.Types[position]))
			}
		}
	}
	t.files++
}
