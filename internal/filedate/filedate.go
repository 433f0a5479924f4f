// Package filedate guesses where file names hold a date.
package filedate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

var (
	plainDays   = withTimes("yyyyMMdd", "yyyy-MM-dd", "yyyy_MM_dd", "yyyy.MM.dd", "dd.MM.yyyy")
	plainMonths = []string{"yyyy-MM", "yyyy_MM", "yyyyMM"}

	// Unambiguous lists the formats in which day and month cannot be confused, the longest first.
	Unambiguous = slices.Concat(plainDays, plainMonths)

	// allFormats adds the other ways in which people write dates into names. Days come before months.
	allFormats = slices.Concat(
		plainDays, withSeparators("yyyy MM dd", "dd MM yyyy", "MM dd yyyy", "dd MMM yyyy"),
		withSeparators("yyyy MM", "MM yyyy", "MMM yyyy"), []string{"dd.MM.yy"})
)

func withTimes(days ...string) (formats []string) {
	for _, day := range days {
		for _, clock := range []string{"HHmmss", "_HHmmss", "-HHmmss", "THHmmss", "_HH-mm-ss", "THH-mm-ss", "HHmm", "_HHmm", "-HHmm", ""} {
			formats = append(formats, day+clock)
		}
	}
	return formats
}

func withSeparators(orders ...string) (formats []string) {
	for _, fields := range orders {
		for _, separator := range []string{"-", ".", "_", " ", ""} {
			formats = append(formats, strings.ReplaceAll(fields, " ", separator))
		}
	}
	return formats
}

// Index returns where a name has a date in one of the Unambiguous formats, with no digit on either side, or -1.
func Index(name, format string) int {
	pattern, _ := model.ParseFilePattern("{" + format + "}") // a pattern that is not valid matches nothing
	isDigit := func(i int) bool { return 0 <= i && i < len(name) && '0' <= name[i] && name[i] <= '9' }
	for at := 0; at+len(format) <= len(name); at++ {
		if !isDigit(at-1) && !isDigit(at+len(format)) && hasLikelyDate(pattern, name[at:at+len(format)]) {
			return at
		}
	}
	return -1
}

// AddTo replaces the first * of a `files` pattern with a date that all names have. It reports whether there is one.
func AddTo(text string, names []string) (model.FilePattern, bool) {
	for _, format := range allFormats {
		for _, around := range []string{"{%s}", "*{%s}", "{%s}*", "*{%s}*"} {
			pattern, err := model.ParseFilePattern(strings.Replace(text, "*", fmt.Sprintf(around, format), 1))
			if err == nil && !slices.ContainsFunc(names, func(name string) bool { return !hasLikelyDate(pattern, name) }) {
				return pattern, true
			}
		}
	}
	return model.FilePattern{}, false
}

func hasLikelyDate(pattern model.FilePattern, name string) bool {
	date, err := pattern.Date(name)
	return err == nil && 1970 <= date.Year() && date.Year() < 2100
}
