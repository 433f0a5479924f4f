package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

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
	if p.setText("quote", source.Quote); source.Escape != "" {
		p.set("escape", literal(source.Escape), "")
	}
	p.describeHeader(t)
	if patterns := slice.Map(source.SkipLines, func(r *regexp.Regexp) string { return literal(r.String()) }); len(patterns) > 0 {
		p.set("skip_lines", "["+strings.Join(slices.Compact(patterns), ", ")+"]", "the lines that match are dropped")
	}
	if u := source.Unpivot; u != nil {
		p.set("unpivot", fmt.Sprintf("{ name = %s, value = %s }", quote(u.Names[0].Name), quote(u.Value.Name)),
			"each column that is not declared becomes a row")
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

// noteAbove says what is not read above the rows.
func (p *Proposal) noteAbove(t *table) {
	if first := t.grid.Head[0]; t.header.Rows != nil && first.Line < t.header.Rows[0].Line {
		p.note("The header is on line %d. The lines above it are dropped, such as %.60q; #cell reads a value there.",
			t.header.Rows[0].Line, first.Text())
	}
}
