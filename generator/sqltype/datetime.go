package sqltype

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/tsql"
)

// dateTimeFamily is date, time, smalldatetime, datetime, datetime2 and datetimeoffset.
type dateTimeFamily struct{ plain }

func (dateTimeFamily) traits(t tsql.Type) traits {
	group := t.Family()
	if group == tsql.Date {
		group = tsql.DateTime
	}
	return traits{group: group, hashGroup: t.Family(), hashWidth: shortHash, isOrdered: true, roundTrips: true}
}

func (dateTimeFamily) validate(r Reading) error {
	if err := r.validateFormats(); err != nil {
		return err
	}
	return CheckTimeZone(r.zone())
}

// CheckTimeZone checks the form of a time zone's name, which may be empty. Only the server has the full list.
func CheckTimeZone(zone string) error {
	if zone == "" || strings.HasPrefix(zone, "UTC") || strings.Contains(zone, " Standard Time") ||
		strings.HasPrefix(zone, "Russia Time Zone ") {
		return nil
	}
	return fmt.Errorf(`%q is not in SQL Server's sys.time_zone_info; write a name such as "W. Europe Standard Time" or "UTC"`, zone)
}

// shortForm takes the first declared format, or else ISO 8601 as programs write it.
func (f dateTimeFamily) shortForm(r Reading, text tsql.SQL) []branch {
	_, formats := r.dateFormats()
	swapsISO := slices.ContainsFunc(formats, format.mimicsISO)
	if common := r.commonFormat(formats); common != nil && (!r.UsuallyISO || swapsISO) {
		l := common.layouts()[0]
		when := tsql.F("%s LIKE %s", text, tsql.Text(l.pattern))
		if l.has('H') {
			when += " AND " + l.read(text, 'H') + " < N'24'"
		}
		return []branch{{when, f.fromText(r.Type, l.iso(text, r.firstYear()))}}
	}
	if swapsISO {
		return nil
	}
	return f.isoShortForm(r, text)
}

// commonFormat returns the most likely of the formats, if it has only digits and the type stores all its values.
func (r Reading) commonFormat(formats []format) format {
	day := slices.IndexFunc(formats, func(f format) bool { return !f.has("Hh") })
	clock := slices.IndexFunc(formats, func(f format) bool { return f.has("Hh") })
	var f format
	switch isDate := r.Type.Family() == tsql.Date; {
	case !isDate && clock >= 0:
		f = formats[clock]
	case day < 0:
		return nil
	case !isDate && formats[day].has("d"):
		f = slices.Concat(formats[day], format{{literal: ' '}}, mustFormat("HH:mm:ss"))
	default:
		f = formats[day]
	}
	spans := f.layouts()[0].spans
	if r.Type.Family() == tsql.DateTimeOffset || f.has("hz") || spans['M'].width > 2 || spans['f'].width > r.Type.Scale ||
		r.Type.Name == "datetime" && spans['f'].width == 3 || r.Type.Name == "smalldatetime" && f.has("s") {
		return nil
	}
	return f
}

func (f dateTimeFamily) isoShortForm(r Reading, text tsql.SQL) []branch {
	const dayAndClock = isoDay + "[ T]" + isoClock
	t, bare := r.Type, "TRIM(N' Z' FROM "+text+")"
	if t.Scale == 0 && t.Family() != tsql.Time {
		bare = "SUBSTRING(" + text + ", 1, 19)"
	}
	// matches tests the pattern, which has the hour at a position. After the seconds come a fraction that the type
	// stores as it is, or none, and one of the endings.
	matches := func(pattern string, hour int, endings ...string) tsql.SQL {
		tails := slices.Clone(endings)
		for _, digits := range slices.Compact([]int{min(t.Scale, 3), t.Scale}) {
			for _, ending := range endings {
				if digits > 0 {
					tails = append(tails, "."+strings.Repeat("0", digits)+ending)
				}
			}
		}
		tail := tsql.F("SUBSTRING(%[1]s, %[2]d, DATALENGTH(%[1]s))", text, hour+8)
		if slices.ContainsFunc(tails, func(tail string) bool { return strings.Contains(tail, "0") }) {
			tail = zeroed(tail)
		}
		when := tsql.F("%[1]s LIKE N'%[2]s'\n    AND SUBSTRING(%[1]s, %[3]d, 2) < N'24' AND %[4]s IN %[5]s",
			text, pattern, hour, tail, list(tails))
		if t.Name == "datetime" {
			when += " AND " + text + " NOT LIKE N'%.__[^037]%'"
		}
		return when
	}
	switch local := tsql.MustType(fmt.Sprintf("datetime2(%d)", t.Scale)); {
	case t.Family() == tsql.Date:
		return []branch{{text + " LIKE N'" + isoDay + "'", f.fromText(t, text)}}
	case t.Family() == tsql.Time:
		return []branch{{matches(isoClock+"%", 1, ""), f.fromText(t, bare)}}
	case t.Name == "smalldatetime":
		return []branch{{matches(isoDay+"[ T]"+isoMinutes+":00%", 12, ""), f.fromText(t, bare)}}
	case t.Family() == tsql.DateTimeOffset:
		// The years 1000 to 2999 are far from the ends of the calendar.
		pattern := "[12]" + strings.TrimPrefix(dayAndClock, digit) + "%[-+]0_:[0-5][0-9]"
		clock := tryCast(tsql.F("RTRIM(LEFT(%[1]s, LEN(%[1]s) - 6))", text), local)
		return []branch{
			{matches(pattern, 12, "+00:00", " +00:00", "-00:00", " -00:00"), withOffset(clock, "RIGHT(RTRIM("+text+"), 6)")},
			{matches(dayAndClock+"%Z", 12, "Z"), tsql.F("TODATETIMEOFFSET(%s, 0)", tryCast(bare, local))},
		}
	case r.zone() == "":
		return []branch{{matches(dayAndClock+"%", 12, "", "Z"), f.fromText(t, bare)}}
	default:
		return []branch{{matches(dayAndClock+"%", 12, ""), f.fromText(t, bare)}}
	}
}

func (dateTimeFamily) expected(r Reading) string {
	what, iso := "a date and time in the type's range", "yyyy-MM-ddTHH:mm:ss"
	switch r.Type.Family() {
	case tsql.Date:
		what, iso = "a date without a time of day", "yyyy-MM-dd"
	case tsql.Time:
		what, iso = "a time of day", "HH:mm:ss"
	case tsql.DateTimeOffset:
		what, iso = "a date and time with an offset", iso+"zzz"
		if r.zone() != "" {
			what += ", or one that exists in " + r.zone()
		}
	}
	what += ", written as " + strings.Join(append(r.formatNames(), iso), " or ")
	if family := r.Type.Family(); family == tsql.Time || family == tsql.DateTime && r.zone() == "" {
		what += ", with no offset other than Z"
	}
	if r.Type.Family() != tsql.Date && !r.Round {
		what += ", no more precise than the type"
	}
	return what
}

func (dateTimeFamily) constant(t tsql.Type, text string) (tsql.SQL, error) {
	const day, clock = time.DateOnly, "15:04:05.9999999"
	layouts, stored, example := []string{day + "T15:04:05", day + "T15:04", day}, day+"T"+clock, "2024-02-18T10:30:00"
	switch t.Family() {
	case tsql.Date:
		stored, example = day, "2024-02-18"
	case tsql.Time:
		layouts, stored, example = []string{time.TimeOnly, "15:04"}, clock, "10:30:00"
	case tsql.DateTimeOffset:
		layouts, example = []string{time.RFC3339, day + "T15:04Z07:00"}, example+"+01:00"
	}
	for _, layout := range layouts {
		value, err := time.Parse(layout, strings.Replace(text, " ", "T", 1))
		if err != nil {
			continue
		}
		if _, offset := value.Zone(); t.Family() == tsql.DateTimeOffset {
			return tsql.F("TODATETIMEOFFSET(CAST('%s' AS datetime2(%d)), %d)", value.Format(stored), t.Scale, offset/60), checkDateTime(t, value)
		}
		return tsql.F("CAST('%s' AS %s)", value.Format(stored), t), checkDateTime(t, value)
	}
	return "", errors.New("write ISO 8601, such as " + example)
}

func checkDateTime(t tsql.Type, value time.Time) error {
	first, last, unit := "0001-01-01", "9999-12-31", time.Duration(math.Pow10(9-t.Scale))
	switch t.Name {
	case "date":
		unit = 24 * time.Hour
	case "datetime":
		first = "1753-01-01"
	case "smalldatetime":
		first, last, unit = "1900-01-01", "2079-06-06", time.Minute
	}
	if !value.Truncate(unit).Equal(value) || t.Name == "datetime" && !slices.Contains([]int{0, 3, 7}, value.Nanosecond()/1e6%10) {
		return errors.New("it is more precise than the type can store")
	}
	_, offset := value.Zone()
	day, utcYear := value.Format(time.DateOnly), value.UTC().Year()
	if t.Family() != tsql.Time && (day < first || day > last || utcYear < 1 || utcYear > 9999 || max(offset, -offset) > 14*3600) {
		return errRange
	}
	return nil
}

// isOldDateTime is true for datetime and smalldatetime, whose own conversions to and from text depend on the language.
func isOldDateTime(t tsql.Type) bool { return strings.HasSuffix(t.Name, "datetime") }

func (dateTimeFamily) fromText(t tsql.Type, text tsql.SQL) tsql.SQL {
	if isOldDateTime(t) {
		text = "TRY_CAST(" + text + " AS datetime2(7))"
	}
	if t.Family() == tsql.Date { // the same as TRY_CAST on SQL Server, and a third of its cost on Babelfish
		return "TRY_CONVERT(date, " + text + ")"
	}
	return tryCast(text, t)
}

// asDateTime2 keeps the scale of an old type. Straight to datetime2(7), .003 would become .003 or .0033333 by compatibility level.
func asDateTime2(t tsql.Type, value tsql.SQL) tsql.SQL {
	if isOldDateTime(t) {
		return tsql.F("CAST(%s AS datetime2(%d))", value, t.Scale)
	}
	return value
}

func (dateTimeFamily) toText(t tsql.Type, value tsql.SQL) tsql.SQL {
	return tsql.AsUnicode(asDateTime2(t, value))
}

func (dateTimeFamily) hashText(f tsql.Field, isKey bool) tsql.SQL {
	v, name := f.Value, f.Type.Name
	switch {
	case name == "date":
		return plainHashText(v)
	case name == "datetime":
		v, name = asDateTime2(f.Type, v), "datetime2"
	case name == "smalldatetime":
		name = "datetime2"
	case name == "datetimeoffset" && isKey:
		v = "SWITCHOFFSET(" + v + ", '+00:00')"
	}
	return plainHashText(tsql.F("CAST(%s AS %s(7))", v, name))
}

func (dateTimeFamily) holds(t, other tsql.Type) bool {
	if isOldDateTime(t) || t.Name == "date" {
		return t.Name == "datetime" && other.Name == "smalldatetime"
	}
	return t.Scale >= other.Scale
}

func (dateTimeFamily) common(a, b tsql.Type) (tsql.Type, bool) {
	if a.Family() == tsql.DateTime {
		a = tsql.Type{Name: "datetime2", Scale: a.Scale}
	}
	a.Scale = max(a.Scale, b.Scale)
	return a, true
}

func (dateTimeFamily) needs(t tsql.Type) Needs {
	if t.Family() == tsql.Date {
		return Needs{ChangedBy: "time"}
	}
	n := Needs{Scale: t.Scale, ChangedBy: "date"}
	if t.Family() != tsql.Time {
		n.ChangedBy += " time"
	}
	if t.Name != "smalldatetime" {
		n.ChangedBy += " smalldatetime"
	}
	if t.Name != "datetime" && t.Scale > 2 || t.Family() == tsql.DateTimeOffset {
		n.ChangedBy += " datetime"
	}
	if t.Family() == tsql.DateTimeOffset {
		n.ChangedBy += " datetime2"
	}
	if t.Name == "datetime" { // its .003 is compared as .00333..., which no other type holds
		n.UnequalIn = "datetime2 datetimeoffset"
	}
	return n
}
