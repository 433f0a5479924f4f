package infer

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

// dialect is one way to read a file: some settings, and the grid that results.
type dialect struct {
	source model.Source
	grid   *ingest.Grid
	others []*ingest.Grid // the other sheets that could be read
}

func split(f *ingest.File, source model.Source) (*dialect, error) {
	if err := f.Rewind(); err != nil {
		return nil, err
	}
	grids, err := f.Grids(source)
	if err == nil {
		grids, err = ingest.ChooseSheets(grids, source.Sheet)
	}
	if err != nil {
		return nil, err
	}
	s := &dialect{source: source, grid: chooseGrid(grids)}
	if len(s.grid.Head) == 0 {
		return nil, errors.New("the file has no rows")
	}
	if s.grid.IsSheet() {
		s.others = slices.DeleteFunc(grids, func(g *ingest.Grid) bool { return g == s.grid })
	}
	return s, nil
}

// chooseGrid picks the first sheet that holds a table, or the separator that splits the most lines into the same number of fields.
func chooseGrid(grids []*ingest.Grid) *ingest.Grid {
	score := func(g *ingest.Grid) int {
		width, count := ingest.CommonWidth(g.Head)
		if g.Format != model.CSV {
			return min(width, 2) * min(len(g.Head), 2)
		}
		if width < 2 || len(g.Head[0].Fields) == 1 && findHeader(g) < 0 {
			return min(count, 1)
		}
		return count<<16 + width
	}
	best := slices.MaxFunc(grids, func(a, b *ingest.Grid) int { return cmp.Compare(score(a), score(b)) })
	if score(best) == 1 && best.Format == model.CSV {
		// One column, in which commas may be text.
		for i, record := range best.Head {
			if len(record.Fields) > 1 {
				best.Head[i].Fields = []ingest.Field{{Text: record.Raw}}
			}
		}
	}
	return best
}

// guessDialect finds how a file splits into rows. Each guess builds on the guesses before it.
func guessDialect(f *ingest.File, source model.Source) (*dialect, error) {
	best, err := split(f, source)
	for _, guess := range []func(*dialect, *model.Source) bool{
		guessRulers, guessSeparator, guessQuote, guessEscape, guessFixedWidth, guessTitles,
	} {
		if err != nil || best.grid.Format != model.CSV {
			break
		}
		if source = best.source; guess(best, &source) {
			// A guess that leaves nothing to read was wrong.
			if next, err := split(f, source); err == nil {
				best = next
			}
		}
	}
	return best, err
}

// count is the number of the first lines that pass a test.
func (s *dialect) count(test func(ingest.Record) bool) int {
	return len(slice.Filter(s.grid.Head, test))
}

var ruler = regexp.MustCompile(`^[-=+| ]*[-=]{4}[-=+| ]*$`)

func guessRulers(s *dialect, source *model.Source) bool {
	source.SkipLines = []*regexp.Regexp{ruler}
	return s.count(func(r ingest.Record) bool { return ruler.MatchString(r.Raw) }) > 0
}

// unusualSeparator matches sequences of symbols that are rare in values.
var unusualSeparator = regexp.MustCompile(`[|;,#@!*$:]*[~^¦§\x01\x1E\x1F][|;,#@!*$:~^]*|\|\||[#@$:]{2,3}|[#@!$][|;][#@!$]`)

// guessSeparator looks in the first lines for a sequence of symbols that nearly all lines have equally often.
func guessSeparator(s *dialect, source *model.Source) bool {
	if source.Separator != "" {
		return false
	}
	width, _ := ingest.CommonWidth(s.grid.Head)
	for _, record := range s.grid.Head[:min(len(s.grid.Head), 5)] {
		for _, candidate := range unusualSeparator.FindAllString(record.Raw, 10) {
			n := strings.Count(record.Raw, candidate)
			even := s.count(func(r ingest.Record) bool { return strings.Count(r.Raw, candidate) == n })
			// Where a usual separator splits the lines, this one must account for each of its occurrences.
			explains := width < 2 || n*strings.Count(candidate, s.grid.Separator) == width-1
			if explains && even > 1 && 4*even >= 3*len(s.grid.Head) {
				source.Separator = candidate
				return true
			}
		}
	}
	return false
}

func guessQuote(s *dialect, source *model.Source) bool {
	separator := regexp.QuoteMeta(s.grid.Separator)
	quoted := regexp.MustCompile(`(^|` + separator + `)'[^']*'($|` + separator + `)`)
	source.Quote = "'"
	return !strings.Contains(source.Separator, "'") &&
		2*s.count(func(r ingest.Record) bool { return quoted.MatchString(r.Raw) && !strings.Contains(r.Raw, `"`) }) >= len(s.grid.Head)
}

// guessEscape looks for a malformed line that has a backslash before a quote or a separator.
func guessEscape(s *dialect, source *model.Source) bool {
	width, _ := ingest.CommonWidth(s.grid.Head)
	source.Escape = `\`
	return !strings.Contains(source.Separator, `\`) && s.count(func(r ingest.Record) bool {
		return r.Fault != "" && strings.Contains(r.Raw, `\`+source.QuoteCharacter()) ||
			len(r.Fields) > width && len(r.Fields)-strings.Count(r.Raw, `\`+s.grid.Separator) == width
	}) > 0
}

// guessTitles skips the lines above the table if they repeat on each page, or if there is no header and they would be rows.
func guessTitles(s *dialect, source *model.Source) bool {
	width, count := ingest.CommonWidth(s.grid.Head)
	before, hasHeader := len(source.SkipLines), findHeader(s.grid) >= 0
	for _, record := range s.grid.Head[:min(len(s.grid.Head), 10)] {
		if len(record.Fields) == width || len(record.Fields) == 0 || len(record.Raw) > 500 || count < 2 {
			break
		}
		pattern := regexp.MustCompile("^" + generalize(record.Text()) + "$")
		if tag := record.Fields[0].Text; !hasHeader && len(record.Fields) > 1 && plainName.MatchString(tag) {
			pattern = regexp.MustCompile("^" + regexp.QuoteMeta(tag+s.grid.Separator))
		}
		lines := s.count(func(r ingest.Record) bool { return pattern.MatchString(r.Text()) })
		rows := s.count(func(r ingest.Record) bool { return len(r.Fields) == width && pattern.MatchString(r.Text()) })
		if rows == 0 && (lines > 1 || lines == 1 && !hasHeader) {
			source.SkipLines = append(slices.Clip(source.SkipLines), pattern)
		}
	}
	return len(source.SkipLines) > before
}

var (
	numberRun = regexp.MustCompile(`\d+`)
	blankRun  = regexp.MustCompile(` +`)
)

// generalize makes a regular expression that matches a text with any numbers and any padding.
func generalize(text string) string {
	return blankRun.ReplaceAllString(numberRun.ReplaceAllLiteralString(regexp.QuoteMeta(text), `\d+`), " +")
}
