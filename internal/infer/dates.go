package infer

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/internal/ingest"
)

// dates reads values as dates of one format, with an optional time of day. ISO 8601 fits every format.
type dates struct {
	format  string
	readDay func(text string) bool
	order   string // of formats that can be mistaken for one another

	count, offsets, fraction int
	used, timed              bool
	halfDays                 [2]bool // AM or PM has followed a time without seconds, and one with them
}

func datesAs(format, order string) dates {
	return dates{format: format, order: order, readDay: sqltype.DayReader(format)}
}

var dateSpellings = []dates{
	{readDay: func(string) bool { return false }}, // ISO 8601 alone
	datesAs("dd.MM.yyyy", ""), datesAs("yyyy/MM/dd", ""), datesAs("yyyy.MM.dd", ""),
	datesAs("dd/MM/yyyy", "day first"), datesAs("MM/dd/yyyy", "month first"),
	datesAs("dd-MM-yyyy", "day first"), datesAs("MM-dd-yyyy", "month first"),
	datesAs("dd-MMM-yyyy", ""), datesAs("dd MMM yyyy", ""), datesAs("MMM dd, yyyy", ""),
	datesAs("d MMMM yyyy", ""), datesAs("d. MMMM yyyy", ""), datesAs("MMMM d, yyyy", ""), datesAs("MMMM d yyyy", ""),
	datesAs("dd-MMM-yy", ""), datesAs(compactDate, ""),
}

const compactDate = "yyyyMMdd"

const clockPattern = `([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(?:\.(\d{1,7}))?)?`

var (
	dayAndClock = regexp.MustCompile(`^(.{8,18})[ T]` + clockPattern + `(?:( [AP]M)|( ?(?:Z|[-+](?:0\d|1[0-3])(?::?[0-5]\d)?|\+14:?00)))?$`)
	clockAlone  = regexp.MustCompile(`^` + clockPattern + `$`)
	twelveHour  = regexp.MustCompile(` (0?[1-9]|1[0-2]):`)
	shortYear   = regexp.MustCompile(`^\d\d?([./-])\d\d?[./-]\d\d$`)
)

func isoDay(text string) bool {
	day, err := time.Parse(time.DateOnly, text)
	return err == nil && day.Year() > 0
}

func (d *dates) add(f ingest.Field) bool {
	day, seconds, fraction, halfDay, offset := f.Text, "", "", "", ""
	if strings.Contains(f.Text, ":") {
		parts := dayAndClock.FindStringSubmatch(f.Text)
		if parts == nil {
			return false
		}
		day, seconds, fraction, halfDay, offset = parts[1], parts[3], parts[4], parts[5], parts[6]
	}
	isISO := isoDay(day)
	if !isISO && !d.readDay(day) {
		return false
	}
	if d.used = d.used || !isISO; halfDay != "" && (isISO || fraction != "" || !twelveHour.MatchString(f.Text)) {
		return false
	}
	if halfDay != "" {
		d.halfDays[min(len(seconds), 1)] = true
	}
	if d.count++; offset != "" {
		d.offsets++
	}
	d.timed = d.timed || day != f.Text
	d.fraction = max(d.fraction, len(fraction))
	return true
}

func (d *dates) declare() declared {
	result := declared{sqlType: "date", topic: "order of day and month", choice: d.order}
	switch {
	case d.format != "" && !d.used, d.offsets != 0 && d.offsets != d.count:
		return declared{}
	case d.offsets > 0:
		result.sqlType = withFraction("datetimeoffset", d.fraction)
	case d.timed:
		result.sqlType = withFraction("datetime2", d.fraction)
	}
	formats := []string{d.format}
	for i, clock := range []string{" h:mm tt", " h:mm:ss tt"} {
		if d.halfDays[i] {
			formats = append(formats, d.format+clock)
		}
	}
	if len(formats) > 1 {
		result.settings = []setting{{key: "date_format", value: quoteList(formats)}}
	} else if d.format != "" {
		result.settings = []setting{{key: "date_format", value: quote(d.format)}}
	}
	if first := sqltype.DefaultFirstYear; strings.HasSuffix(d.format, "-yy") {
		result.note = fmt.Sprintf("The years have two digits, and are read as %d to %d. For others, set first_year.", first, first+99)
	}
	return result
}

func withFraction(name string, digits int) string {
	switch {
	case digits > 3:
		digits = 7
	case digits > 0:
		digits = 3
	}
	return fmt.Sprintf("%s(%d)", name, digits)
}

// timesOfDay reads values as time.
type timesOfDay struct{ fraction int }

func (c *timesOfDay) add(f ingest.Field) bool {
	parts := clockAlone.FindStringSubmatch(f.Text)
	if parts != nil {
		c.fraction = max(c.fraction, len(parts[3]))
	}
	return parts != nil
}

func (c *timesOfDay) declare() declared { return declared{sqlType: withFraction("time", c.fraction)} }
