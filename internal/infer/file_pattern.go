package infer

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/filedate"
)

// filePattern is the `files` setting that some file names suggest.
type filePattern struct {
	text, note string
	sourceName string   // what the names have in common, without their dates
	hasParts   bool     // the files of one date are one delivery
	dates      []string // of the files; empty where they have none
}

// looksLikePart matches part-00000.parquet, stock_part2.csv and any file in a folder such as region=north.
var looksLikePart = regexp.MustCompile(`(?i)(^|\PL)part[-_]?\d|=.*/`)

func newFilePattern(names []string) filePattern {
	before, dates, after, format := splitAtDate(names)
	common := commonPath(before)
	p := filePattern{text: withoutCounters(common), dates: dates}
	switch {
	case format != "":
		p.text += "{" + format + "}" + withoutCounters(commonPath(after))
		common += "*" + commonPath(after)
		p.note = "the date in the name is the time from which a delivery is valid"
	case strings.HasPrefix(p.text, "*."):
		p.text = common // or every file of an inbox would match
	}
	if format == "" && len(strings.Join(numberRun.FindAllString(names[0], -1), "")) >= len("yyMMdd") {
		p.note = "no date was found in the names; if they have one, write it as in {MM-dd-yyyy}"
	}
	if len(slice.Filter(names, looksLikePart.MatchString)) == len(names) {
		p.hasParts = true
	} else if format != "" && len(slices.Compact(slices.Sorted(slices.Values(dates)))) < len(names) {
		p.note = "several files have the same date; set parts = true if they are one delivery, or `scope` if each is complete for its branch"
	}
	p.sourceName = sourceName(path.Base(common))
	return p
}

// splitAtDate finds a format of date that all names have. Without one, the whole names are before it.
func splitAtDate(names []string) (before, dates, after []string, format string) {
	for _, format := range filedate.Unambiguous {
		before, dates, after = nil, nil, nil
		for _, name := range names {
			if at := filedate.Index(name, format); at >= 0 {
				before, dates, after = append(before, name[:at]), append(dates, name[at:at+len(format)]), append(after, name[at+len(format):])
			}
		}
		if len(dates) == len(names) {
			return before, dates, after, format
		}
	}
	return names, make([]string, len(names)), nil, ""
}

// describe enters the pattern in a source or a set.
func (f filePattern) describe(p *Proposal) {
	if p.set("files", quote(f.text), f.note); f.hasParts {
		p.set("parts", "true", partsNote)
	}
}

const partsNote = `all files of a date are one delivery; to wait for a marker, add ready = "_SUCCESS"`

// commonPath is the commonPattern of each folder and of the name. A folder such as region=north may have any value.
func commonPath(paths []string) string {
	depth := strings.Count(paths[0], "/")
	if slices.ContainsFunc(paths, func(p string) bool { return strings.Count(p, "/") != depth }) {
		return "**/" + commonPattern(slice.Map(paths, func(p string) string { return p[strings.LastIndex(p, "/")+1:] }))
	}
	steps := make([]string, depth+1)
	for i := range steps {
		steps[i] = commonPattern(slice.Map(paths, func(p string) string { return strings.Split(p, "/")[i] }))
		if name, _, found := strings.Cut(steps[i], "="); found && i < depth {
			steps[i] = name + "=*"
		}
	}
	return strings.Join(steps, "/")
}

var (
	nameParts    = regexp.MustCompile(`[\pL\pN]+|.`)
	patternSigns = strings.NewReplacer("*", "?", "[", "?", `\`, "?", "{", "?", "}", "?")
	counter      = regexp.MustCompile(`\*?(\d[\d_.T-]*\d|\d)\*?`)
)

// commonPattern keeps the words with which all texts start and end, and puts * for those between them.
func commonPattern(texts []string) string {
	words := nameParts.FindAllString(texts[0], -1)
	start, end := len(words), len(words)
	for _, text := range texts[1:] {
		other := nameParts.FindAllString(text, -1)
		for start > len(other) || !slices.Equal(words[:start], other[:start]) {
			start--
		}
		for end > len(other) || !slices.Equal(words[len(words)-end:], other[len(other)-end:]) {
			end--
		}
	}
	if len(slices.Compact(slices.Clone(texts))) == 1 {
		return patternSigns.Replace(texts[0])
	}
	for _, text := range texts {
		end = min(end, len(nameParts.FindAllString(text, -1))-start)
	}
	return patternSigns.Replace(strings.Join(words[:start], "")) + "*" + patternSigns.Replace(strings.Join(words[len(words)-end:], ""))
}

func withoutCounters(pattern string) string { return counter.ReplaceAllString(pattern, "*") }

// sourceName takes a name from a pattern, without its extensions and the numbers at its ends.
func sourceName(pattern string) string {
	if extension := strings.ToLower(filepath.Ext(pattern)); extension == ".gz" || extension == ".zip" {
		pattern = pattern[:len(pattern)-len(extension)]
	}
	if extension := filepath.Ext(pattern); !strings.Contains(extension, "*") {
		pattern = strings.TrimSuffix(pattern, extension)
	}
	return Name(numberedEnds.ReplaceAllString(pattern, ""))
}

var numberedEnds = regexp.MustCompile(`^[\d*?_. -]*[*?_. -]|[*?_. -][\d*?_. -]*$`)
