package ingest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// matchFooter returns the groups of a footer's pattern, or nil. A spreadsheet pads the line with separators.
func matchFooter(pattern *regexp.Regexp, record Record, g *Grid) []string {
	if pattern == nil {
		return nil
	}
	if groups := pattern.FindStringSubmatch(record.Text()); groups != nil {
		return groups
	}
	return pattern.FindStringSubmatch(strings.TrimRight(record.Text(), g.Separator))
}

// tail holds back the last records, which may turn out to be the footer.
type tail struct {
	source model.Source
	held   []placed
	footer *placed // a line of skip_lines below the last row that matches the footer's pattern
	passed int
}

// push takes the next record, and returns an earlier one once that is known to be a row.
func (t *tail) push(record placed) (row placed, isRow bool) {
	if record.Skipped {
		if matchFooter(t.source.Footer, record.Record, record.layout.grid) != nil {
			footer := record
			t.footer = &footer
		}
		return placed{}, false
	}
	t.footer = nil
	room := t.source.SkipFooter
	if t.source.Footer != nil {
		room++
	}
	if room > 0 {
		if t.held = append(t.held, record); len(t.held) <= room {
			return placed{}, false
		}
		record, t.held = t.held[0], t.held[1:]
	}
	t.passed++
	return record, true
}

// finish checks the footer. It divides the held records into rows and those that skip_footer drops.
func (t *tail) finish() (rows, dropped []placed, err error) {
	pattern := t.source.Footer
	if pattern != nil && t.footer == nil {
		if len(t.held) == 0 {
			return nil, nil, fmt.Errorf("no line matches the footer %#q; the file may be cut short", pattern)
		}
		last := len(t.held) - 1
		t.footer, t.held = &t.held[last], t.held[:last]
	}
	count := max(0, len(t.held)-t.source.SkipFooter)
	rows, dropped = t.held[:count], t.held[count:]
	if pattern == nil {
		return rows, dropped, nil
	}
	groups := matchFooter(pattern, t.footer.Record, t.footer.layout.grid)
	if groups == nil {
		return nil, nil, fmt.Errorf("the last line, %d, does not match the footer %#q; the file may be cut short", t.footer.Line, pattern)
	}
	if group := pattern.SubexpIndex(model.FooterRows); group >= 0 {
		stated := strings.TrimSpace(groups[group])
		if n, err := strconv.Atoi(strings.NewReplacer(".", "", ",", "").Replace(stated)); err != nil || n != t.passed+count {
			return nil, nil, fmt.Errorf("the footer on line %d states %.20s rows, but the file has %d",
				t.footer.Line, masked(t.footer.layout.table, stated), t.passed+count)
		}
	}
	return rows, dropped, nil
}
