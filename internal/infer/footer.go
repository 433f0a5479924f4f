package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

const longestFooter = 3

// footer describes the lines at the end of a file that are not data.
type footer struct {
	counting endLine   // a last line that states the number of rows
	skipped  []endLine // totals and remarks
	doubtful []endLine // those that may as well be rows, and so stay rows
}

// endLine is a line of the sample, and a pattern for its like in other files.
type endLine struct{ text, pattern string }

func (f footer) lines() int {
	if f.counting.pattern != "" {
		return 1
	}
	return len(f.skipped)
}

var (
	looksTotal = regexp.MustCompile(`(?i)^\s*((grand )?totals?|sum|summe|gesamt|gesamtsumme|insgesamt)\s*:?\s*$`)
	hasLetter  = regexp.MustCompile(`\pL`)
)

// findFooter examines the last rows of a file. Lines is the number of its data lines, including the footer.
func (t *table) findFooter(last []ingest.Row, lines int) (f footer) {
	if len(last) < 2 || t.grid.Format == model.Parquet {
		return f
	}
	if row := last[len(last)-1]; isMalformed(row) && !isMalformed(last[len(last)-2]) {
		if line, counts := t.newEndLine(row, lines-1); counts == 1 {
			return footer{counting: line}
		}
	}
	above := len(last) - 1
	for above > 0 && t.isTotalOrRemark(last[above].Record) {
		above--
	}
	for _, row := range slices.Backward(last[above+1:]) {
		line, _ := t.newEndLine(row, -1)
		if line.pattern == "" || f.doubtful != nil || !isMalformed(row) && isLikeRow(row.Record, last[above].Record) {
			f.doubtful = append(f.doubtful, line)
		} else {
			f.skipped = append(f.skipped, line)
		}
	}
	return f
}

// newEndLine lets the numbers of a line vary, and counts those that equal the number of rows.
// A line that is long, or does not start with a word, gets no pattern.
func (t *table) newEndLine(row ingest.Row, rows int) (line endLine, counts int) {
	marks := ".,"
	if strings.Contains(t.grid.Separator, ",") {
		marks = "." // or a number would match further fields
	}
	text, amount := row.Record.Text(), regexp.MustCompile(`-?\d+(?:[`+marks+`]\d+)*`)
	numbers, between := amount.FindAllString(text, -1), amount.Split(text, -1)
	if len(text) > 500 || len(between) != len(numbers)+1 || !hasLetter.MatchString(between[0]) {
		return endLine{}, 0
	}
	pattern := "^" + generalize(between[0])
	for i, number := range numbers {
		if n, err := strconv.Atoi(number); err == nil && n == rows && n >= 0 {
			pattern, counts = pattern+`(?P<`+model.FooterRows+`>\d+)`, counts+1
		} else {
			pattern += `[-\d` + marks + `]+`
		}
		pattern += generalize(between[i+1])
	}
	return endLine{text, pattern + "$"}, counts
}

func (t *table) isTotalOrRemark(record ingest.Record) bool {
	first, width := slices.IndexFunc(record.Fields, func(f ingest.Field) bool { return !f.IsBlank() }), len(t.draft.Columns)
	if first < 0 || width < 2 {
		return false
	}
	text := strings.TrimSpace(record.Fields[first].Text)
	return looksTotal.MatchString(text) || len(record.Fields) == 1 && width > 2 && !looksTyped.MatchString(text)
}

// isLikeRow is false for a record that has text where a row has a number or a date, and for a total that leaves out a row's value.
func isLikeRow(record, row ingest.Record) bool {
	for i, own := range record.Fields {
		if f := row.Field(i); !f.IsBlank() && (own.IsBlank() || looksTyped.MatchString(f.Text) && !looksTyped.MatchString(own.Text)) {
			return false
		}
	}
	return true
}

// describeFooter proposes a count that all files end with, and adds their totals and remarks to the lines to skip.
func (p *Proposal) describeFooter(t *table) {
	counting, source := t.footers[0].counting, &t.draft.Source
	if slices.ContainsFunc(t.footers, func(f footer) bool { return f.counting.pattern != counting.pattern }) {
		p.note("The files end in different ways. If their last lines are not data, set footer or skip_lines.")
	} else if counting.pattern != "" {
		p.set("footer", literal(counting.pattern), "a file that is cut short, or has another number of rows, is refused")
		p.note("The last line %q is taken for a count of the rows.", counting.text)
	}
	seen := map[string]bool{"": true}
	for _, f := range t.footers {
		for _, line := range f.skipped {
			if !seen[line.pattern] {
				p.note("The line %q at the end is taken for a total or a remark, so skip_lines drops it.", line.text)
				source.SkipLines, seen[line.pattern] = append(source.SkipLines, regexp.MustCompile(line.pattern)), true
			}
		}
		for _, line := range f.doubtful {
			if !seen[line.pattern] {
				p.note("The line %q at the end is read as a row. If it is not one, add %s to skip_lines.", line.text, literal(line.pattern))
				seen[line.pattern] = true
			}
		}
	}
}
