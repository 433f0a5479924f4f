package sqltype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Dates and times of every format are first rearranged into ISO 8601, which is read the same way in every language.

const (
	two        = digit + digit
	isoDay     = two + two + "-" + two + "-" + two
	sixty      = "[0-5]" + digit
	isoMinutes = "[0-2]" + digit + ":" + sixty
	isoClock   = isoMinutes + ":" + sixty

	// Within 14 hours of the calendar's ends, a shift may leave it and raise an error.
	nearFirstDay, nearLastDay = "m.[Local] < N'0001-01-01T14:00:00'", "m.[Local] >= N'9999-12-31T10:00:00'"
)

func (r Reading) isTime() bool { return r.Type.Family() == tsql.Time }

// zone is TimeZone where it means something for the type.
func (r Reading) zone() string {
	if family := r.Type.Family(); family == tsql.DateTime || family == tsql.DateTimeOffset {
		return r.TimeZone
	}
	return ""
}

func (dateTimeFamily) function(r Reading) *Function {
	f := &Function{Steps: []Step{trimStep()}, Value: r.dateTimeValue()}
	var counted []tsql.SQL
	if names := r.epochNames(); len(names) > 0 {
		f.Steps, counted = append(f.Steps, epochs[names[0]].steps()...), epochs[names[0]].iso()
	}
	f.Steps = append(f.Steps, r.isoStep(counted), r.dayStep(), offsetStep(), r.localStep())
	if r.zone() != "" && r.Type.Family() == tsql.DateTimeOffset {
		f.Steps = append(f.Steps, Step{"a", "In the declared time zone. AT TIME ZONE is slow, so its result is kept.", []Result{{"Zoned", cases(
			tsql.F("WHEN z.[Offset] IS NULL AND NOT (%s OR %s) THEN m.[Local] AT TIME ZONE %s", nearFirstDay, nearLastDay, tsql.Text(r.zone())))}}})
	}
	if names := r.formatNames(); len(names) > 0 {
		f.settings = append(f.settings, digest(names[0], names...))
	}
	if r.firstYear() != DefaultFirstYear {
		f.settings = append(f.settings, fmt.Sprint("From", r.firstYear()))
	}
	if r.zone() != "" {
		f.settings = append(f.settings, digest(strings.TrimSuffix(r.zone(), "Standard Time"), r.zone()))
	}
	f.settings = append(f.settings, r.modes()...)
	return f
}

var basicISO = []format{mustFormat("yyyyMMddTHHmmss"), mustFormat("yyyyMMdd")}

// isoStep tries the lines of an epoch, then the declared formats, then ISO 8601 without dashes.
func (r Reading) isoStep(counted []tsql.SQL) Step {
	const text = "s.[Text]"
	var whole, open []tsql.SQL
	_, formats := r.dateFormats()
	declared := len(formats)
	if !r.isTime() {
		formats = append(formats, basicISO...)
	}
	for i, f := range formats {
		for _, l := range f.layouts() {
			iso := l.iso(text, r.firstYear())
			switch tail := " + " + rest(text, l.length+1); {
			case i == declared:
				open = append(open, tsql.F("WHEN %s LIKE %s", text, tsql.Text(l.pattern+"%")), "    THEN "+iso+tail)
			case f.has("d") && !f.has("Hh"): // A time of day may follow a date.
				open = append(open, tsql.F("WHEN %s + N' ' LIKE %s", text, tsql.Text(l.pattern+"[ T]%")), "    THEN "+iso+tail)
			default:
				whole = append(whole, tsql.F("WHEN %s LIKE %s", text, tsql.Text(l.pattern)), "    THEN "+iso)
			}
		}
	}
	iso := tsql.SQL(text)
	if len(formats) > 0 {
		iso = cases(slices.Concat(counted, whole, open, []tsql.SQL{"ELSE " + text})...)
	}
	if r.isTime() {
		iso = "N'1900-01-01T' + " + iso
	}
	return Step{"i", "As ISO 8601. The first shape that matches decides.", []Result{{"Text", iso}}}
}

func (r Reading) dayStep() Step {
	const head = "__________"
	lines := []tsql.SQL{
		"WHEN LEN(i.[Text]) = 10 THEN N'00:00'",
		"WHEN i.[Text] LIKE N'" + head + "[ T]_:%' THEN N'0' + " + rest("i.[Text]", 12),
		"WHEN i.[Text] LIKE N'" + head + "[ T]%' THEN " + rest("i.[Text]", 12),
	}
	if r.Type.Family() == tsql.Date { // as XML Schema writes dates
		lines = append(lines, "WHEN i.[Text] LIKE N'"+head+"Z' OR i.[Text] LIKE N'"+head+"[-+]__:__' THEN N'00:00' + "+rest("i.[Text]", 11))
	}
	return Step{"p", "The day and what follows it.", []Result{{"Day", "LEFT(i.[Text], 10)"}, {"Rest", cases(lines...)}}}
}

func offsetStep() Step {
	var clock, offset []tsql.SQL
	for _, form := range []struct {
		pattern string
		length  int
		offset  tsql.SQL
	}{
		{"Z", 1, "N'+00:00'"},
		{"[-+]__:__", 6, "RIGHT(p.[Rest], 6)"},
		{"[-+]____", 5, "LEFT(RIGHT(p.[Rest], 5), 3) + N':' + RIGHT(p.[Rest], 2)"},
		{"[-+]__", 3, "RIGHT(p.[Rest], 3) + N':00'"},
	} {
		when := tsql.F("WHEN p.[Rest] LIKE N'%%%s' THEN ", form.pattern)
		clock = append(clock, when+tsql.F("RTRIM(LEFT(p.[Rest], LEN(p.[Rest]) - %d))", form.length))
		offset = append(offset, when+form.offset)
	}
	return Step{"z", "The time of day, and the offset if there is one.", []Result{
		{"Clock", cases(append(clock, "ELSE p.[Rest]")...)}, {"Offset", cases(offset...)},
	}}
}

// secondDigits is how many digits of a second are cast, and the scale that they are cast to.
func (r Reading) secondDigits() (digits, scale int) {
	switch {
	case r.Type.Name == "datetime" && (r.Round || r.FromValues), r.Type.Name == "smalldatetime" && r.Round:
		return 7, 7
	case r.rounds():
		return r.Type.Scale + 1, r.Type.Scale
	default:
		return r.Type.Scale, r.Type.Scale
	}
}

func (r Reading) localStep() Step {
	digits, scale := r.secondDigits()
	lines := []tsql.SQL{
		"WHEN p.[Day] NOT LIKE N'" + isoDay + "' OR z.[Clock] >= N'24' THEN NULL",
		"WHEN z.[Offset] NOT LIKE N'_0[0-9]:[0-5][0-9]' AND z.[Offset] NOT LIKE N'_1[0-3]:[0-5][0-9]' " +
			"AND z.[Offset] NOT LIKE N'_14:00' THEN NULL",
	}
	if lost := r.lostDigits(); lost != "" {
		lines = append(lines, "-- The type would round these digits away.", "WHEN "+lost+" THEN NULL")
	}
	return Step{"m", "The local time, or NULL if it does not exist.", []Result{{"Local", cases(append(lines,
		"WHEN z.[Clock] LIKE N'"+isoMinutes+"' OR z.[Clock] LIKE N'"+isoClock+"'",
		tsql.F("    THEN TRY_CAST(p.[Day] + N'T' + LEFT(z.[Clock] + N':00', 8) AS datetime2(%d))", scale),
		"WHEN z.[Clock] LIKE N'"+isoClock+"[.,]_%' AND "+rest("z.[Clock]", 10)+" NOT LIKE N'%[^0-9]%'",
		tsql.F("    THEN TRY_CAST(p.[Day] + N'T' + LEFT(z.[Clock], 8) + N'.' + SUBSTRING(z.[Clock], 10, %d) AS datetime2(%d))",
			max(digits, 1), scale),
	)...)}}}
}

func (r Reading) lostDigits() tsql.SQL {
	beyond := func(position int) tsql.SQL { return rest("z.[Clock]", position) + " LIKE N'%[1-9]%'" }
	switch {
	case r.Type.Family() == tsql.Date:
		return "z.[Clock] LIKE N'%[1-9]%'"
	case r.Round:
		return ""
	case r.Type.Name == "smalldatetime":
		return beyond(7)
	case r.Type.Name == "datetime" && r.FromValues: // As datetime2, its 300ths of a second read .0033333 and .0066667.
		return "(SUBSTRING(z.[Clock], 12, 1) LIKE N'[^037]' OR " + beyond(13) + ") AND " + rest("z.[Clock]", 12) +
			" NOT IN (N'33333', N'66667')"
	case r.Type.Name == "datetime":
		return "SUBSTRING(z.[Clock], 12, 1) LIKE N'[^037]' OR " + beyond(13)
	default:
		return beyond(10 + r.Type.Scale)
	}
}

func (r Reading) dateTimeValue() tsql.SQL {
	const withoutShift = "z.[Offset] IS NULL OR z.[Offset] LIKE N'_00:00'"
	t, zone, instant := r.Type, tsql.Text(r.zone()), withOffset("m.[Local]", "z.[Offset]")
	switch {
	case t.Family() == tsql.Date:
		return "CAST(m.[Local] AS date)"
	case t.Family() == tsql.Time:
		return cases(tsql.F("WHEN (%s) AND m.[Local] < N'1900-01-02T00:00:00' THEN CAST(m.[Local] AS %s)", withoutShift, t))
	case t.Family() == tsql.DateTime && zone == "":
		return cases(tsql.F("WHEN %s THEN TRY_CAST(m.[Local] AS %s)", withoutShift, t))
	case t.Family() == tsql.DateTime:
		return cases(
			tsql.F("WHEN z.[Offset] IS NULL THEN TRY_CAST(m.[Local] AS %s)", t),
			"WHEN m.[Local] >= N'0001-01-03T00:00:00' AND m.[Local] < N'9999-12-30T00:00:00'",
			tsql.F("    THEN TRY_CAST(CAST(%s AT TIME ZONE %s AS datetime2(7)) AS %s)", instant, zone, t))
	}
	lines := []tsql.SQL{
		"WHEN m.[Local] IS NULL THEN NULL",
		"-- In UTC these might lie outside the calendar.",
		"WHEN " + nearFirstDay + " AND z.[Offset] LIKE N'+%[1-9]%' OR " + nearLastDay + " AND z.[Offset] LIKE N'-%[1-9]%' THEN NULL",
		tsql.F("WHEN z.[Offset] IS NOT NULL THEN CAST(%s AS %s)", instant, t),
	}
	if zone != "" {
		lines = append(lines, "-- A time that daylight saving skips does not survive the round trip.",
			tsql.F("WHEN CAST(SWITCHOFFSET(a.[Zoned], '+00:00') AT TIME ZONE %s AS datetime2(7)) = m.[Local] THEN CAST(a.[Zoned] AS %s)", zone, t))
	}
	return cases(lines...)
}

// withOffset needs an offset that is known to be valid, such as -01:30.
func withOffset(local, offset tsql.SQL) tsql.SQL {
	return tsql.F("TODATETIMEOFFSET(%s, 60 * CAST(SUBSTRING(%[2]s, 1, 3) AS int) + CAST(STUFF(%[2]s, 2, 3, N'') AS int))", local, offset)
}
