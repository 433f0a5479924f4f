package infer

import (
	"fmt"
	"regexp"
	"slices"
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
	twelveHours              []string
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
	if d.used = d.used || !isISO; halfDay != "" {
		if isISO || fraction != "" || !twelveHour.MatchString(f.Text) {
			return false
		}
		d.addTwelveHours(seconds != "")
	}
	if d.count++; offset != "" {
		d.offsets++
	}
	d.timed = d.timed || day != f.Text
	d.fraction = max(d.fraction, len(fraction))
	return true
}

func (d *dates) addTwelveHours(withSeconds bool) {
	format := d.format + " h:mm tt"
	if withSeconds {
		format = d.format + " h:mm:ss tt"
	}
	if !slices.Contains(d.twelveHours, format) {
		d.twelveHours = append(d.twelveHours, format)
	}
}

func (d *dates) declare() (sqlType string, settings []setting) {
	switch {
	case d.format != "" && !d.used, d.offsets != 0 && d.offsets != d.count:
		return "", nil
	case d.twelveHours != nil:
		settings = []setting{{key: "date_format", value: quoteList(append([]string{d.format}, d.twelveHours...))}}
	case d.format != "":
		settings = []setting{{key: "date_format", value: quote(d.format)}}
	}
	switch {
	case d.offsets > 0:
		return withFraction("datetimeoffset", d.fraction), settings
	case d.timed:
		return withFraction("datetime2", d.fraction), settings
	}
	return "date", settings
}

func (d *dates) change() string {
	if !strings.HasSuffix(d.format, "-yy") {
		return ""
	}
	const first = sqltype.DefaultFirstYear
	return fmt.Sprintf("The years have two digits, and are read as %d to %d. For others, set first_year, as in first_year = 1930.",
		first, first+99)
}

func (d *dates) convention() (topic, choice string) { return "order of day and month", d.order }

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

func (c *timesOfDay) declare() (string, []setting) { return withFraction("time", c.fraction), nil }
