package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// guessFixedWidth looks for lines that are padded into columns or equally long. A separator in them is text
// if it splits them unevenly, or if the first line has all the columns without one.
func guessFixedWidth(s *dialect, source *model.Source) bool {
	head := s.grid.Head
	width, count := ingest.CommonWidth(head)
	padded := s.count(func(r ingest.Record) bool { return strings.Contains(strings.TrimSpace(r.Raw), "  ") })
	even := s.count(func(r ingest.Record) bool { return len(r.Raw) == len(head[0].Raw) })
	if source.IsFixedWidth = true; source.Separator != "" || (padded < 2 || 2*padded <= len(head)) && (even < 2 || even < len(head)) {
		return false
	}
	spans := len(findSpans(head))
	return spans > 1 && (width == 1 || 4*count < 3*len(head) || len(head[0].Fields) == 1 && len(findSpans(head[:1])) == spans)
}

// betweenNumbers does not match the blank before a time of day.
var betweenNumbers = regexp.MustCompile(`^\d [-+\d][^:]*$`)

// findSpans cuts lines where all of them have a blank. A lone blank between two texts is more likely part of a name,
// unless it stands between two numbers in all lines below the first.
func findSpans(records []ingest.Record) []model.Span {
	var used, padded []bool  // some line has a character there; some line has a blank there and before it
	between := map[int]int{} // how many lines have a blank between two numbers there
	for row, record := range records {
		line := []rune(record.Raw[:min(len(record.Raw), longestValue)])
		for i, r := range line {
			if i == len(used) {
				used, padded = append(used, false), append(padded, false)
			}
			used[i] = used[i] || r != ' '
			padded[i] = padded[i] || r == ' ' && (i > 0 && line[i-1] == ' ' || i+1 < len(line) && line[i+1] == ' ')
			if r == ' ' && i > 0 && row > 0 && betweenNumbers.MatchString(string(line[i-1:min(i+4, len(line))])) {
				between[i]++
			}
		}
	}
	spans := []model.Span{{First: 1}}
	first, hasHeader := []rune(records[0].Raw), !numberRun.MatchString(records[0].Raw)
	// Under a header, a lone blank ends a column only if a name follows.
	isNameless := func(i int) bool {
		end := i + slices.Index(append(used[i:], false), false)
		return hasHeader && used[i-2] && strings.TrimSpace(string(first[min(i, len(first)):min(end, len(first))])) == ""
	}
	for i := 1; i < len(used); i++ {
		isGap := !used[i-1] && (padded[i-1] || between[i-1] == max(1, len(records)-1))
		if used[i] && isGap && slices.Contains(used[:i], true) && !isNameless(i) {
			spans[len(spans)-1].Last = i
			spans = append(spans, model.Span{First: i + 1})
		}
	}
	spans[len(spans)-1].Last = len(used)
	return spans
}
