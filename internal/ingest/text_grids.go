package ingest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/model"
)

// separators are tried when the metadata names none.
var separators = []string{",", ";", "\t", "|"}

// noSeparator makes each line one field.
const noSeparator = "\n"

// textGrids reads the start of a text once under each separator.
func textGrids(f *File, source model.Source) ([]*Grid, error) {
	w, err := newWindow(f.stream, source.Encoding)
	for err == nil && !w.eof && len(w.text) < maxLine && lineEnds(w.text) < headRecords {
		err = w.grow()
	}
	if err != nil {
		return nil, err
	}
	// Corrections are saved by a spreadsheet, which knows nothing of the source's settings.
	if strings.Contains(w.text, exportMark) {
		grids, err := gridsUnder(separators, w, splitter{quote: `"`, multiline: true})
		if err == nil && slices.ContainsFunc(grids, isExport) {
			return grids, nil
		}
	}
	s := splitter{quote: source.QuoteCharacter(), escape: source.Escape, multiline: source.Multiline, skipLines: source.SkipLines}
	switch {
	case source.IsFixedWidth:
		g, err := textGrid(w, splitter{separator: noSeparator, skipLines: source.SkipLines}, false)
		g.Format = model.Fixed
		return []*Grid{g}, err
	case source.Separator != "":
		return gridsUnder([]string{source.Separator}, w, s)
	}
	return gridsUnder(separators, w, s)
}

func gridsUnder(candidates []string, w *window, s splitter) (grids []*Grid, err error) {
	for _, s.separator = range candidates {
		g, err := textGrid(w, s, len(candidates) > 1)
		if err != nil {
			return nil, err
		}
		grids = append(grids, g)
	}
	return grids, nil
}

func textGrid(w *window, s splitter, isGuess bool) (*Grid, error) {
	g := &Grid{Format: model.CSV, Separator: s.separator, quote: s.quote, text: w}
	g.Rows = func(below int, emit func(Record) error) error {
		if g.Width == 1 && isGuess {
			// A file of one column has no separator: its commas are text.
			s.separator = noSeparator
		}
		return s.withReplacers().records(w, below, g, emit)
	}
	// The head is split from a copy of the window, whose last line may be cut.
	start := *w
	start.eof = true
	err := s.withReplacers().records(&start, 0, g, g.headReader(1))
	if !w.eof && start.text == "" && len(g.Head) > 1 {
		g.Head = g.Head[:len(g.Head)-1]
	}
	return g, UnlessEnough(err)
}

// enclosedSeparator returns a longer separator, such as ~|~, if every separator in the first lines is the middle of one.
// It is empty if there is none.
func (g *Grid) enclosedSeparator() string {
	if len(g.Head) == 0 || g.Format != model.CSV {
		return ""
	}
	_, after, found := strings.Cut(g.Head[0].Raw, g.Separator)
	side, _ := utf8.DecodeRuneInString(after)
	if !found || !unicode.IsPunct(side) && !unicode.IsSymbol(side) || strings.ContainsRune(`"'-`+g.Separator, side) {
		return ""
	}
	longer := string(side) + g.Separator + string(side)
	if slices.ContainsFunc(g.Head, func(r Record) bool { return strings.Count(r.Raw, longer) != strings.Count(r.Raw, g.Separator) }) {
		return ""
	}
	return longer
}
