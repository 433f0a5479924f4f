package infer

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/internal/filedate"
)

// filePattern is the `files` setting that some file names suggest.
type filePattern struct {
	text, note string
	sourceName string // what the names have in common, without their dates
}

func newFilePattern(names []string) filePattern {
	for _, format := range filedate.Unambiguous {
		var before, dates, after []string
		for _, name := range names {
			if at := filedate.Index(name, format); at >= 0 {
				before, dates, after = append(before, name[:at]), append(dates, name[at:at+len(format)]), append(after, name[at+len(format):])
			}
		}
		if len(dates) < len(names) {
			continue
		}
		pattern := filePattern{
			text:       withoutCounters(commonPattern(before)) + "{" + format + "}" + withoutCounters(commonPattern(after)),
			note:       "the date in the name is the time from which a delivery is valid",
			sourceName: sourceName(commonPattern(before) + "*" + commonPattern(after)),
		}
		if slices.Sort(dates); len(slices.Compact(dates)) < len(names) {
			pattern.note = "several files have the same date; if each is complete for its branch or region only, set `scope`"
		}
		return pattern
	}
	common := commonPattern(names)
	pattern := filePattern{text: withoutCounters(common), sourceName: sourceName(common)}
	if strings.HasPrefix(pattern.text, "*.") {
		pattern.text = common // or every file of an inbox would match
	}
	if len(strings.Join(numberRun.FindAllString(names[0], -1), "")) >= len("yyMMdd") {
		pattern.note = "no date was found in the names; if they have one, write it as in {MM-dd-yyyy}"
	}
	return pattern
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
