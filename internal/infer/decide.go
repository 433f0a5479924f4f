package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// conventional is a reading that depends on a convention, such as the decimal comma, which the other columns probably share.
type conventional interface {
	convention() (topic, choice string)
}

// conventions lists, by topic, the choices that some column of the file leaves no doubt about.
type conventions map[string][]string

// field is a proposed column and what the file holds for it.
type field struct {
	*column
	*profile
}

// codeName matches the names of columns that hold codes and not numbers, even if the sample has no leading zero.
var codeName = regexp.MustCompile(`(?i)(^plz|plz$|postleitzahl|^zip|zip$|zip_?code|post(al)?_?(code|zone)|` +
	`phone|telefon|fax$|^ean$|gtin|isbn)`)

// dateName matches the names of columns in which 20240105 is a date.
var dateName = regexp.MustCompile(`(?i:date|datum|day|(^|_)(dt|on|at|tag)$)|\p{Ll}(Dt|On|At)$`)

// decideTypes gives each column its type.
func (s *sample) decideTypes() {
	proved := conventions{}
	for _, f := range s.columns {
		if fitting := f.fitting(); len(fitting) == 1 {
			if topic, choice := conventionOf(fitting[0]); choice != "" && !slices.Contains(proved[topic], choice) {
				proved[topic] = append(proved[topic], choice)
			}
		}
	}
	for _, f := range s.columns {
		if f.sqlType == "" {
			f.decide(proved)
			continue
		}
		// The file has declared the type.
		if f.setNulls(nil); f.hasNanoseconds {
			f.explain("round", "true", "the type keeps seven of the nine decimals of a second")
		}
	}
}

func conventionOf(c *candidate) (topic, choice string) {
	if r, ok := c.reading.(conventional); ok {
		return r.convention()
	}
	return "", ""
}

// fitting lists the readings that accept every value. More than one means that the column is ambiguous.
func (f field) fitting() []*candidate {
	var fitting []*candidate
	for _, c := range f.candidates {
		if sqlType, _ := c.declare(); c.misses > 0 || sqlType == "" || f.values == 0 {
			continue
		}
		if d, isDate := c.reading.(*dates); isDate && d.format == compactDate {
			if dateName.MatchString(f.name) {
				return []*candidate{c}
			}
			continue
		}
		if _, isNumber := c.reading.(*numbers); isNumber && codeName.MatchString(f.name) {
			continue
		}
		if _, choice := conventionOf(c); len(fitting) == 0 || choice != "" {
			fitting = append(fitting, c)
		}
	}
	return fitting
}

func (f field) decide(proved conventions) {
	fitting := f.fitting()
	if len(fitting) > 1 {
		usual := slices.DeleteFunc(slices.Clone(fitting), func(c *candidate) bool {
			topic, choice := conventionOf(c)
			return !slices.Equal(proved[topic], []string{choice})
		})
		if len(usual) == 1 {
			topic, _ := conventionOf(usual[0])
			f.note("%q can be read in two ways; the %s follows the other columns.", f.example, topic)
			fitting = usual
		}
	}
	markers := f.markers
	if len(fitting) == 1 {
		var settings []setting
		f.sqlType, settings = fitting[0].declare()
		f.settings = append(f.settings, settings...)
		if wrapped, ok := fitting[0].reading.(wrappedTimes); ok {
			f.set("prepare", quote(wrapped.prepare(f.name)))
		}
		if r, ok := fitting[0].reading.(changing); ok && r.change() != "" {
			f.note("%s", r.change())
		}
	} else {
		f.sqlType = textType(f.longest)
		f.explainText(fitting)
		if f.isPadded {
			f.note("Blanks at the ends of values are removed; trim = false keeps them.")
		}
		markers = slices.DeleteFunc(slices.Clone(markers), func(m string) bool { return !slices.Contains(sureMarkers, m) })
	}
	if f.shortened != "" {
		f.note("%q may be a long number whose last digits Excel has cut off. If so, ask for the original file.", f.shortened)
	}
	f.setNulls(markers)
}

// setNulls declares the markers, and the errors of a workbook or a Parquet file, as NULL.
func (f field) setNulls(markers []string) {
	if f.nulls = slices.Compact(slices.Sorted(slices.Values(slices.Concat(markers, f.failures)))); len(f.nulls) > 0 {
		f.explain("null_values", quoteList(f.nulls), "these texts are stored as NULL")
		f.incomplete = true
	}
}

// explainText says what else a column that stays text could be.
func (f field) explainText(fitting []*candidate) {
	switch {
	case f.values == 0:
		f.note("The file has no value here, so the type is a guess.")
	case len(fitting) > 1:
		f.note("Ambiguous: %q can be read in two ways. It stays text until you choose:", f.example)
		for _, c := range fitting {
			f.note("  %s", inline(typeSettings(c.declare())))
		}
	case shortYear.MatchString(f.example):
		f.note(`Ambiguous: if %q is a date, choose its order, as in type = "date", date_format = "dd%[2]sMM%[2]syy".`,
			f.example, shortYear.FindStringSubmatch(f.example)[1])
	default:
		for _, c := range f.candidates {
			isCode := codeName.MatchString(f.name) || isDigits(c.firstMiss) && strings.HasPrefix(c.firstMiss, "0")
			_, isWrapped := c.reading.(wrappedTimes)
			sqlType, settings := c.declare()
			if sqlType != "" && sqlType != "bit" && !isWrapped && !isCode && c.misses > 0 && 4*c.misses <= f.values {
				f.note("%s would reject %d of %d values, such as %.40q.", inline(typeSettings(sqlType, settings)), c.misses, f.values, c.firstMiss)
				return
			}
		}
	}
}

// textType leaves room for values that are 50% longer.
func textType(longest int) string {
	if longest == 0 {
		return "nvarchar(255)"
	}
	for _, length := range []int{20, 50, 100, 255, 500, 1000, 2000, 4000} {
		if longest*3/2 <= length {
			return fmt.Sprintf("nvarchar(%d)", length)
		}
	}
	return "nvarchar(max)"
}
