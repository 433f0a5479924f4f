package infer

import (
	"fmt"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// table is a draft of the source. It is used to read the files in the same way as ingest will.
type table struct {
	*dialect
	header ingest.Header
	draft  *model.Table
	sample sample
	files  int // whose headers have been read

	malformed         int // lines
	firstMalformed    string
	footers           []footer
	subtotal, heading *ingest.Record // the first line that looks like one
}

func (p *Proposal) readTables(in deliveries) error {
	t := &table{}
	err := in.each(nil, func(f *ingest.File) (err error) {
		if t.dialect != nil {
			return p.draftLater(t, f)
		}
		if t.dialect, err = guessDialect(f, in.source); err == nil {
			err = p.draftTable(t)
		}
		return err
	})
	for _, c := range t.sample.columns {
		c.describePlace(t.files)
	}
	if err == nil {
		err = in.each(&t.sample, t.read)
	}
	if err != nil {
		return err
	}
	p.dropEmptyColumns(t)
	if len(p.columns) == 0 {
		return fmt.Errorf("%s has no column that can be read", in.files[0])
	}
	p.noteAbove(t)
	p.describeFooter(t)
	p.describeLayout(t)
	if t.malformed > 0 {
		p.note("%d row(s) will be rejected. The first is on %s", t.malformed, t.firstMalformed)
	}
	p.noteGroups(t)
	for _, c := range t.sample.columns {
		c.isPadded = c.isPadded && t.grid.Format != model.Fixed
		if c.isUnpadded && len(c.fitting()) > 0 {
			p.note("%s stays text, because lines end inside it. As a number or a date, it would be rejected as cut off.", c.name)
			c.candidates = nil
		}
		if len(c.types) == 1 { // where files differ, the values decide
			c.sqlType = c.types[0]
		}
	}
	t.sample.decideTypes()
	p.decideKey(&t.sample)
	return nil
}

// noteGroups points out the lines of a grouped report. They stay rows, since they may be.
func (p *Proposal) noteGroups(t *table) {
	if r := t.subtotal; r != nil {
		p.note("Line %d, %.60q, is read as a row. If it is a subtotal, add a pattern for it to skip_lines.", r.Line, r.Text())
	}
	if r := t.heading; r != nil && t.sample.columns[0].incomplete {
		p.note("Line %d, %.60q, is read as a row. If it is a heading, set fill_down = true on the first column.", r.Line, r.Text())
	}
}

// dropEmptyColumns leaves out the columns that have neither a header nor a value, and Parquet's lists and maps.
func (p *Proposal) dropEmptyColumns(t *table) {
	var kept []*sampledColumn
	p.columns = nil
	for _, c := range t.sample.columns {
		switch isNameless := c.drafted.Position > 0 && t.header.Rows != nil; {
		case c.isUnreadable && c.longest == 0:
			p.note("%s is left out: it holds a list, a map or values of an unknown type.", c.name)
		case !isNameless || c.longest > 0:
			kept, p.columns = append(kept, c), append(p.columns, c.column)
		}
	}
	t.sample.columns = kept
}
