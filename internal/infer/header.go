package infer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

// filled counts the fields that are not blank.
func filled(fields []ingest.Field) int {
	return len(fields) - len(slice.Filter(fields, ingest.Field.IsBlank))
}

const monthPattern = `(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])` +
	`(uary?|ruary?|ch|z|il|[eiy]|ust|t|tember|ober|ember)?\.?`

var (
	looksTyped  = regexp.MustCompile(`^\s*[-+]?[\d.,:/ T-]*\d\s*$`)
	looksYear   = regexp.MustCompile(`^(19|20)\d\d$`)
	looksPeriod = regexp.MustCompile(`(?i)^\s*(` +
		`(19|20)\d\d([-/]\d\d(-\d\d)?)?|(\d\d?[./]){1,2}(19|20)\d\d|` +
		`((19|20)\d\d[-/ ]?)?(` + monthPattern + `|q[1-4]|(kw|cw|w) ?\d\d?)([-/ ']?(19|20)?\d\d)?)\s*$`)
)

// periods lists the positions of the fields that name a year, a quarter, a month, a week or a day.
func periods(fields []ingest.Field) []int {
	var positions []int
	for i, f := range fields {
		if looksPeriod.MatchString(f.Text) {
			positions = append(positions, i)
		}
	}
	return positions
}

// isLabels reports whether a row could be a header. Periods can be labels, as in a table with a column for each,
// unless its neighbour has periods in the same places.
func isLabels(row, neighbour ingest.Record) bool {
	typed := 0
	for i, f := range row.Fields {
		other := neighbour.Field(i).Text
		switch {
		case looksYear.MatchString(f.Text), looksPeriod.MatchString(f.Text) && !looksPeriod.MatchString(other) && i > 0:
			if f.Kind != ingest.Text || looksTyped.MatchString(f.Text) {
				typed++
			}
		case f.Kind != ingest.Text, looksTyped.MatchString(f.Text), isNumberedAlike(f.Text, other):
			return false
		}
	}
	return typed != 1
}

// isNumberedAlike reports whether two texts differ in their numbers only, as the codes A1 and A2 do.
func isNumberedAlike(a, b string) bool {
	return a != b && numberRun.ReplaceAllString(a, "0") == numberRun.ReplaceAllString(b, "0")
}

// titleRows is how many rows above a header may look like data with gaps.
const titleRows = 20

// findHeader gives the index of the first row of labels that is as full as the rows below it, or else of the fullest above the data.
// It is -1 when the data starts without one.
func findHeader(g *ingest.Grid) int {
	if g.Format == model.Parquet {
		return 0
	}
	counts := slice.Map(g.Head, func(r ingest.Record) int { return filled(r.Fields) })
	width, _ := ingest.CommonWidth(g.Head)
	usual := slices.Sorted(slices.Values(counts))[len(counts)/2]
	nearly, dataRows := -1, 0
	for i, record := range g.Head {
		neighbour := g.Head[max(i-1, 0)]
		if i+1 < len(g.Head) {
			neighbour = g.Head[i+1]
		}
		switch {
		case counts[i] <= min(1, usual/2), !g.IsSheet() && max(counts[i]-width, width-len(record.Fields)) > 1:
		case !isLabels(record, neighbour):
			if counts[i] >= usual || i >= titleRows {
				dataRows++
			}
			if dataRows > 2 || nearly >= 0 && dataRows > 0 {
				return nearly
			}
		case counts[i] >= usual:
			return i
		case nearly < 0 || counts[i] >= counts[nearly]:
			nearly = i
		}
	}
	return nearly
}

// guessHeader includes the rows above the header if they are needed to give each column a unique name.
func guessHeader(g *ingest.Grid) ingest.Header {
	last := findHeader(g)
	if last < 0 {
		return ingest.Header{}
	}
	best := ingest.NewHeader(g.Head[last : last+1])
	for first := last - 1; first >= max(0, last-2) && g.Head[first].Line == g.Head[first+1].Line-1; first-- {
		taller := ingest.NewHeader(g.Head[first : last+1])
		if filled(g.Head[first].Fields) > 1 && len(taller.Cells) <= len(best.Cells)+1 && unnamed(taller) == 0 && unnamed(best) > 0 {
			return taller
		}
	}
	return best
}

// headerUses counts the columns under each name.
func headerUses(h ingest.Header) map[string]int {
	uses := map[string]int{}
	for position := range h.Cells {
		uses[ingest.HeaderKey(h.Names(position)...)]++
	}
	return uses
}

// headerID is equal for headers with the same names. It is never empty.
func headerID(h ingest.Header) string { return fmt.Sprint(slices.Sorted(maps.Keys(headerUses(h)))) }

// unnamed counts the columns whose name is blank or not unique. A blank column at the end does not count.
func unnamed(h ingest.Header) int {
	uses, n := headerUses(h), 0
	for position := range h.Cells {
		key := ingest.HeaderKey(h.Names(position)...)
		if key == "" && (position < len(h.Cells)-1 || len(h.Rows) > 1) || key != "" && uses[key] > 1 {
			n++
		}
	}
	return n
}
