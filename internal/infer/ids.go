package infer

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ids summarizes the values of a column as they matter for a key.
type ids struct {
	shortest         int
	mixed, shortened string // examples of an id in mixed case, and of what Excel makes of a long number
	hasLong          bool   // a number of twelve or more digits, which Excel would shorten
	hasOthers        bool   // characters than digits
	hasEarlyMark     bool   // a value's second character is a point or a comma, or it has none
}

var shortenedNumber = regexp.MustCompile(`^\d[.,]\d{1,5}E\+(1[1-9]|[2-9]\d)$`)

// isMixedID is true for a word such as 0015g00000Qa1bA, in which letter case probably counts.
func isMixedID(text string) bool {
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(text, class) }
	return has(unicode.IsUpper) && has(unicode.IsLower) && has(unicode.IsDigit) && !has(unicode.IsSpace)
}

func (s *ids) add(text string) {
	if s.shortest == 0 || len(text) < s.shortest {
		s.shortest = len(text)
	}
	s.hasLong, s.hasOthers = s.hasLong || len(text) >= 12 && isDigits(text), s.hasOthers || !isDigits(text)
	_, first := utf8.DecodeRuneInString(text)
	s.hasEarlyMark = s.hasEarlyMark || len(text) == first || text[first] == '.' || text[first] == ','
	if s.mixed == "" && isMixedID(text) {
		s.mixed = strings.Clone(text)
	}
	if strings.Contains(text, "E+") && shortenedNumber.MatchString(text) {
		s.shortened = strings.Clone(text)
	}
}

// guardKey keeps the values of a text key apart, and keeps out those that Excel has damaged.
func (f *sampledColumn) guardKey() {
	if f.mixed != "" {
		f.explain("case_sensitive", "true", fmt.Sprintf("ids such as %.40q may differ in letter case only", f.mixed))
	}
	switch digits := strings.Repeat("[0-9]", f.shortest); {
	case f.incomplete:
		f.explain("default", quote(blankKey), "a key cannot be NULL, so this text is stored for a blank")
	case !f.hasOthers && f.shortest == f.longest:
		f.explain("pattern", quote(digits), "rejects an id that Excel has shortened; remove it if ids may have another length")
	case (f.hasLong || !f.hasOthers) && !f.hasEarlyMark:
		f.explain("pattern", quote("_[^.,]%"), "rejects an id that Excel has shortened to 4.00638E+12")
	}
}

// blankKey stands for a blank part of a key.
const blankKey = "(none)"
