package sqltype

import (
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Fault is one way in which a typed value can fall short of the delivered text.
type Fault struct {
	Rule    string
	Where   tsql.SQL // selects the bad rows
	Message string
}

// Faults compares the stored pair of a column. It does not convert again.
func (r Reading) Faults(raw, typed tsql.SQL) []Fault {
	t, text := r.Type, r.Text(raw)
	if t.Family() != tsql.Characters {
		return []Fault{{"conversion", typed + " IS NULL AND " + r.Given(raw), fmt.Sprintf("The value is no valid %s. Expected %s.", t, r.expected())}}
	}
	var faults []Fault
	if t.Length != tsql.Max {
		faults = append(faults, Fault{"length", r.tooLong(raw, typed), fmt.Sprintf("The text is too long for %s.", t)})
		text = tsql.F("SUBSTRING(%s, 1, %d)", text, t.Length)
	}
	if !t.Unicode() {
		where := binary(raw) + " LIKE N'%[^ -~]%' AND " + binary("CAST("+typed+" AS nvarchar(max))") + " <> " + text
		faults = append(faults, Fault{"characters", where, fmt.Sprintf("The text has a character that %s cannot hold. Declare it as n%s.", t, t.Name)})
	}
	return faults
}

// tooLong tests the untrimmed text first, which is enough for nearly every row.
func (r Reading) tooLong(raw, typed tsql.SQL) tsql.SQL {
	text := r.Text(raw)
	if r.Type.Padded() && !r.Trim {
		text = "RTRIM(" + text + ")"
	}
	if r.Type.Unicode() {
		return tsql.F("DATALENGTH(%[1]s) > ISNULL(DATALENGTH(%[2]s), 0) AND DATALENGTH(%[3]s) > ISNULL(DATALENGTH(%[2]s), 0)", raw, typed, text)
	}
	// LEN does not count blanks at the end.
	return tsql.F("DATALENGTH(%s) > %d AND LEN(%s + N'.') > %d", raw, r.Type.Length, text, r.Type.Length+1)
}

// expected describes the text that converts. Readings that share a function must share this too.
func (r Reading) expected() string {
	switch t := r.Type; t.Family() {
	case tsql.Integer, tsql.Decimal, tsql.Float:
		return r.expectedNumber()
	case tsql.Bit:
		truths, falsehoods := r.words()
		return "one of " + strings.Join(append(truths, falsehoods...), ", ")
	case tsql.GUID:
		return "32 hexadecimal digits in groups of 8-4-4-4-12"
	case tsql.Bytes:
		if t.Length == tsql.Max {
			return "pairs of hexadecimal digits"
		}
		return fmt.Sprintf("at most %d pairs of hexadecimal digits", t.Length)
	default:
		return r.expectedMoment()
	}
}

func (r Reading) expectedNumber() string {
	example := "-1" + r.thousands() + "234"
	if r.Type.Family() == tsql.Float || r.Type.Scale > 0 {
		example += r.DecimalSeparator + "5"
	}
	switch {
	case r.Type.Family() == tsql.Float || r.Round:
		return "a number in the type's range, written like " + example
	case r.Type.Scale == 0:
		return "a whole number in the type's range, written like " + example
	default:
		return fmt.Sprintf("a number in the type's range with at most %d decimals, written like %s", r.Type.Scale, example)
	}
}

func (r Reading) expectedMoment() string {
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
	names, _ := r.dateFormats()
	what += ", written as " + strings.Join(append(names, iso), " or ")
	if family := r.Type.Family(); family == tsql.Time || family == tsql.DateTime && r.zone() == "" {
		what += ", with no offset but Z"
	}
	if r.Type.Family() != tsql.Date && !r.Round {
		what += ", no finer than the type stores"
	}
	return what
}
