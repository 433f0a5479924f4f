package sqltype

import (
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// epoch is a date format that counts units from a fixed day.
type epoch struct {
	first, last string // the range of the count
	decimals    int    // the most that it may have
	ticks       string // SQL for the 100 nanoseconds since 1753-01-01, from c.[Count]
	offset      string
}

var epochs = map[string]epoch{
	"unix":    {"-6847804800", "253402300799.9999999", 7, "CAST(c.[Count] * 10000000 AS bigint) + 68478048000000000", "Z"},
	"unix_ms": {"-6847804800000", "253402300799999.9999", 4, "CAST(c.[Count] * 10000 AS bigint) + 68478048000000000", "Z"},
	// Excel stores milliseconds. Its days before 1900-03-01 are one off, since it counts a 29 February.
	"excel": {"61", "2958465.99999999", 20, "CAST(ROUND(c.[Count] * 86400000, 0) AS bigint) * 10000 + 46386432000000000", ""},
}

// epochNames lists the declared formats that are epochs. A time column ignores them.
func (r Reading) epochNames() []string {
	return slice.Filter(r.DateFormats, func(name string) bool { return epochs[name] != epoch{} && !r.isTime() })
}

// steps give c.[Count], which is NULL if the text is not a number, and k.[Ticks], which is NULL outside the range as well.
func (e epoch) steps() []Step {
	return []Step{
		{"c", "The count, if the text is a number.", []Result{{"Count", cases(
			tsql.F("WHEN %s AND s.[Text] NOT LIKE N'%%[.,]%s%%'", onlyDigits("s.[Text]", ".,"), strings.Repeat("_", e.decimals+1)),
			"    THEN TRY_CAST(REPLACE(s.[Text], N',', N'.') AS decimal(30,15))")}}},
		{"k", "In 100 nanoseconds since 1753-01-01.", []Result{{"Ticks", cases(
			tsql.F("WHEN c.[Count] BETWEEN %s AND %s", e.first, e.last), tsql.F("    THEN CAST(%s AS bigint)", e.ticks))}}},
	}
}

// iso gives the lines of a CASE that spell k.[Ticks] in ISO 8601.
func (e epoch) iso() []tsql.SQL {
	const seconds = "CAST(k.[Ticks] / 10000000 % 86400 AS int)"
	return []tsql.SQL{
		"WHEN c.[Count] IS NOT NULL",
		"    THEN CAST(DATEADD(day, CAST(k.[Ticks] / CAST(864000000000 AS bigint) AS int), CAST('17530101' AS date)) AS nvarchar(10))",
		"        + N'T' + CAST(DATEADD(second, " + seconds + ", CAST('00:00' AS time(0))) AS nvarchar(8))",
		"        + N'.' + RIGHT(CAST(10000000 + k.[Ticks] % 10000000 AS nvarchar(8)), 7) + " + tsql.Literal(e.offset),
	}
}
