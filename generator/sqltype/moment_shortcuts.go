package sqltype

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// momentShortcuts take the first declared formats, and ISO 8601 as programs write it.
func (r Reading) momentShortcuts() []shortcut {
	_, formats := r.dateFormats()
	var shortcuts []shortcut
	for _, f := range r.likelyFormats(formats) {
		for _, l := range f.likelyLayouts() {
			when := tsql.F("t LIKE %s", tsql.Text(l.pattern))
			if l.has('H') {
				when += " AND " + l.read("t", 'H') + " < N'24'"
			}
			shortcuts = append(shortcuts, shortcut{when, r.castMoment(l.iso("t"))})
		}
	}
	if slices.ContainsFunc(formats, format.mimicsISO) {
		return shortcuts
	}
	for _, s := range r.isoShortcuts() {
		if !slices.ContainsFunc(shortcuts, func(declared shortcut) bool { return declared.when == s.when }) {
			shortcuts = append(shortcuts, s)
		}
	}
	return shortcuts
}

// likelyFormats are the first formats with and without a time of day, as far as the type stores all their values.
func (r Reading) likelyFormats(formats []format) []format {
	var likely []format
	day := slices.IndexFunc(formats, func(f format) bool { return !f.has("Hh") })
	clock := slices.IndexFunc(formats, func(f format) bool { return f.has("Hh") })
	switch {
	case r.Type.Family() == tsql.Date:
	case clock >= 0:
		likely = append(likely, formats[clock])
	case day >= 0 && formats[day].has("d"):
		likely = append(likely, slices.Concat(formats[day], format{{literal: ' '}}, mustFormat("HH:mm:ss")))
	}
	if day >= 0 {
		likely = append(likely, formats[day])
	}
	return slices.DeleteFunc(likely, func(f format) bool {
		fraction := f.layouts()[0].spans['f'].width
		return r.Type.Family() == tsql.DateTimeOffset || f.has("hz") || fraction > r.Type.Scale ||
			r.Type.Name == "datetime" && fraction == 3 || r.Type.Name == "smalldatetime" && f.has("s")
	})
}

// likelyLayouts is the widest layout, or all of them for a short format that asks for one-digit fields, as M/d/yyyy does.
func (f format) likelyLayouts() []layout {
	layouts := f.layouts()
	if len(layouts) <= 4 && slices.ContainsFunc(f, func(t token) bool { return t.width == 1 }) {
		return layouts
	}
	return layouts[:1]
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

func (r Reading) isoShortcuts() []shortcut {
	const moment = isoDay + "[ T]" + isoClock
	switch t := r.Type; {
	case t.Family() == tsql.Date:
		return []shortcut{{"t LIKE N'" + isoDay + "'", r.castMoment("t")}}
	case t.Family() == tsql.Time:
		return []shortcut{{r.isoShape(isoClock+"%", 1, ""), r.castMoment("t")}}
	case t.Name == "smalldatetime":
		return []shortcut{{r.isoShape(isoDay+"[ T]"+isoMinutes+":00", 12, ""), r.castMoment("t")}}
	case t.Family() == tsql.DateTimeOffset:
		// The years 1000 to 2999 are far from the ends of the calendar.
		inner := "[12]" + strings.TrimPrefix(moment, digit)
		return []shortcut{{
			r.isoShape(inner+"%[-+]0_:[0-5]_", 12, "+00:00", " +00:00", "-00:00", " -00:00"),
			tsql.F("CAST(%s AS %s)", withOffset(r.local("RTRIM(SUBSTRING(t, 1, LEN(t) - 6))"), "RIGHT(t, 6)"), t),
		}, {
			r.isoShape(moment+"%Z", 12, "Z"),
			tsql.F("CAST(%s AS %s)", r.local("TRIM(N'Z' FROM t)"), t),
		}}
	case r.zone() == "" && !r.FromValues:
		return []shortcut{{r.isoShape(moment+"%", 12, "", "Z"), r.castMoment("TRIM(N'Z' FROM t)")}}
	default:
		return []shortcut{{r.isoShape(moment+"%", 12, ""), r.castMoment("t")}}
	}
}

// isoShape tests for the pattern, which has the hour at a position.
// After the seconds comes a fraction that the type stores as it is, or none, and then one of the endings.
func (r Reading) isoShape(pattern string, hour int, endings ...string) tsql.SQL {
	tails := slices.Clone(endings)
	for _, digits := range slices.Compact([]int{min(r.Type.Scale, 3), r.Type.Scale}) {
		for _, ending := range endings {
			if digits > 0 {
				tails = append(tails, "."+strings.Repeat("0", digits)+ending)
			}
		}
	}
	when := tsql.F("t LIKE N'%s' AND t NOT LIKE N'%% ' AND SUBSTRING(t, %d, 2) < N'24' AND TRANSLATE(SUBSTRING(t, %d, 80), N'123456789', N'000000000') IN %s", pattern, hour, hour+8, list(tails))
	if r.Type.Name == "datetime" {
		when += " AND t NOT LIKE N'%.__[^037]%'"
	}
	return when
}

// local reads ISO text as datetime2, which unlike datetime takes it alike under every language.
func (r Reading) local(iso tsql.SQL) tsql.SQL {
	if r.isTime() {
		iso = "N'1900-01-01T' + " + iso
	}
	return tsql.F("TRY_CAST(%s AS datetime2(%d))", iso, r.Type.Scale)
}

func (r Reading) castMoment(iso tsql.SQL) tsql.SQL {
	switch r.Type.Name {
	case "datetime2":
		return r.local(iso)
	case "date", "time":
		return tsql.F("CAST(%s AS %s)", r.local(iso), r.Type)
	default:
		return tsql.F("TRY_CAST(%s AS %s)", r.local(iso), r.Type)
	}
}
