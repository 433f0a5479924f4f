package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// codeName matches the names of columns that hold codes and not numbers, even if the sample has no leading zero.
var codeName = regexp.MustCompile(`(?i)(^plz|plz$|postleitzahl|^zip|zip$|zip_?code|post(al)?_?(code|zone)|` +
	`phone|telefon|fax$|^ean$|gtin|isbn)`)

// dateName matches the names of columns in which 20240105 is a date.
var dateName = regexp.MustCompile(`(?i:date|datum|day|(^|_)(dt|on|at|tag)$)|\p{Ll}(Dt|On|At)$`)

// decideTypes gives each column its type.
func (s *sample) decideTypes() {
	proved := map[string][]string{} // by topic, the choices that some column leaves no doubt about
	for _, f := range s.columns {
		if fitting := f.fitting(); len(fitting) == 1 && fitting[0].choice != "" {
			proved[fitting[0].topic] = slices.Compact(append(proved[fitting[0].topic], fitting[0].choice))
		}
	}
	for _, f := range s.columns {
		if f.sqlType == "" {
			f.decide(proved)
		} else if f.setNulls(nil); f.hasNanoseconds { // the file has declared the type
			f.explain("round", "true", "the type keeps seven of the nine decimals of a second")
		}
	}
}

// fitting lists the readings that accept every value. More than one means that the column is ambiguous.
func (f *sampledColumn) fitting() (fitting []declared) {
	for _, c := range f.candidates {
		date, isDate := c.reading.(*dates)
		_, isNumber := c.reading.(*numbers)
		switch d := c.declare(); {
		case c.misses > 0 || d.sqlType == "" || f.values == 0 || isNumber && codeName.MatchString(f.name):
		case isDate && date.format == compactDate && dateName.MatchString(f.name):
			return []declared{d}
		case isDate && date.format == compactDate:
		case fitting == nil || d.choice != "":
			fitting = append(fitting, d)
		}
	}
	return fitting
}

func (f *sampledColumn) decide(proved map[string][]string) {
	fitting, markers := f.fitting(), f.markers
	usual := slice.Filter(fitting, func(d declared) bool { return slices.Equal(proved[d.topic], []string{d.choice}) })
	if len(fitting) > 1 && len(usual) == 1 {
		f.note("%q can be read in two ways; the %s follows the other columns.", f.example, usual[0].topic)
		fitting = usual
	}
	if len(fitting) == 1 {
		if f.sqlType, f.settings = fitting[0].sqlType, append(f.settings, fitting[0].settings...); fitting[0].note != "" {
			f.note("%s", fitting[0].note)
		}
	} else {
		f.sqlType = textType(f.longest)
		f.explainText(fitting)
		if f.isPadded {
			f.note("Blanks at the ends of values are removed; trim = false keeps them.")
		}
		markers = slice.Filter(markers, func(m string) bool { return slices.Contains(sureMarkers, m) })
	}
	if f.shortened != "" {
		f.note("%q may be a long number whose last digits Excel has cut off. If so, ask for the original file.", f.shortened)
	}
	f.setNulls(markers)
}

// setNulls declares the markers, and the errors of a workbook or a Parquet file, as NULL.
func (f *sampledColumn) setNulls(markers []string) {
	if f.nulls = slices.Compact(slices.Sorted(slices.Values(slices.Concat(markers, f.failures)))); len(f.nulls) > 0 {
		f.explain("null_values", quoteList(f.nulls), "these texts are stored as NULL")
		f.incomplete = true
	}
}

// explainText says what else a column that stays text could be.
func (f *sampledColumn) explainText(fitting []declared) {
	switch {
	case f.values == 0:
		f.note("The file has no value here, so the type is a guess.")
	case len(fitting) > 1:
		f.note("Ambiguous: %q can be read in two ways. It stays text until you choose:", f.example)
		for _, d := range fitting {
			f.note("  %s", d)
		}
	case shortYear.MatchString(f.example):
		f.note(`Ambiguous: if %q is a date, choose its order, as in type = "date", date_format = "dd%[2]sMM%[2]syy".`,
			f.example, shortYear.FindStringSubmatch(f.example)[1])
	default:
		for _, c := range f.candidates {
			isCode := codeName.MatchString(f.name) || isDigits(c.firstMiss) && strings.HasPrefix(c.firstMiss, "0")
			if d := c.declare(); d.sqlType != "" && d.sqlType != "bit" && !isCode && c.misses > 0 && 4*c.misses <= f.values {
				f.note("%s would reject %d of %d values, such as %.40q.", d, c.misses, f.values, c.firstMiss)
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
