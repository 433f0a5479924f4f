package sqltype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// The list of date formats of one column.

// dateFormats returns the declared formats that suit the type. Inherited formats may be meant for other types.
func (r Reading) dateFormats() (names []string, formats []format) {
	for _, name := range r.DateFormats {
		if f, err := parseFormat(name); err == nil && f.has("y") != r.isTime() && !slices.Contains(names, name) {
			names, formats = append(names, name), append(formats, f)
		}
	}
	return names, formats
}

func (r Reading) formatNames() []string {
	names, _ := r.dateFormats()
	return append(names, r.epochNames()...)
}

func (r Reading) validateFormats() error {
	for _, name := range r.DateFormats {
		if err := CheckDateFormat(name); err != nil {
			return err
		}
	}
	const clash = "the date formats %q and %q read the same text in two ways; keep one"
	counts := slices.Compact(r.epochNames())
	if len(counts) > 1 {
		return fmt.Errorf(clash, counts[0], counts[1])
	}
	names, formats := r.dateFormats()
	if len(formats)+len(counts) < 2 {
		return nil
	}
	type meaning struct {
		name string
		iso  tsql.SQL
	}
	seen := map[string]meaning{}
	for i, f := range formats {
		for _, l := range f.layouts() {
			this := meaning{names[i], l.iso("t", DefaultFirstYear)}
			if other, ok := seen[l.pattern]; ok && other.iso != this.iso {
				return fmt.Errorf(clash, other.name, this.name)
			}
			if len(counts) > 0 && f.looksLikeNumber() {
				return fmt.Errorf(clash, this.name, counts[0])
			}
			seen[l.pattern] = this
		}
	}
	return nil
}

// looksLikeNumber is true for formats such as yyyyMMdd and MM.yyyy.
func (f format) looksLikeNumber() bool {
	others := slices.DeleteFunc(slices.Clone(f), token.isDigits)
	return len(others) == 0 || len(others) == 1 && strings.ContainsRune(".,", others[0].literal)
}

// mimicsISO reports whether the format gives ISO text another meaning, as yyyy-dd-MM does.
func (f format) mimicsISO() bool {
	l := f.layouts()[0]
	return strings.HasPrefix(l.pattern, isoDay) && l.spans['M'].from != 6
}

// SwapsISO reports whether a date format would read ISO text with day and month swapped.
func SwapsISO(dateFormat string) bool {
	f, err := parseFormat(dateFormat)
	return err == nil && f.mimicsISO()
}

// SpellISO writes a date, with or without a time of day and given in ISO 8601, so that the column reads it as that date.
func (r Reading) SpellISO(iso string) string {
	const day = len("2006-01-02")
	_, formats := r.dateFormats()
	formats = slices.DeleteFunc(formats, func(f format) bool { return !f.mimicsISO() })
	if len(formats) == 0 || len(iso) < day || iso[4] != '-' {
		return iso
	}
	if slices.ContainsFunc(formats, func(f format) bool { return !f.has("Hh") }) {
		iso = iso[:5] + iso[8:10] + iso[4:7] + iso[day:]
	}
	if len(iso) == day {
		return iso
	}
	// No format with a time of day of its own has eight digits of a second.
	clock, fraction, _ := strings.Cut(iso, ".")
	return clock + "." + (fraction + "00000000")[:8]
}
