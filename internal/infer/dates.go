package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/etlgen/etlgen/internal/ingest"
)

// moments is the reading as dates of one format, each perhaps with a time of day. ISO 8601 fits every format.
type moments struct {
	format, layout string
	order          string // of formats that can be mistaken for one another

	count, offsets, fraction int
	used, timed              bool
	twelveHours              []string
}

var dateSpellings = []moments{
	{layout: time.DateOnly},
	{format: "dd.MM.yyyy", layout: "2.1.2006"},
	{format: "dd/MM/yyyy", layout: "2/1/2006", order: "day first"},
	{format: "MM/dd/yyyy", layout: "1/2/2006", order: "month first"},
	{format: "dd-MM-yyyy", layout: "2-1-2006", order: "day first"},
	{format: "MM-dd-yyyy", layout: "1-2-2006", order: "month first"},
	{format: "yyyy/MM/dd", layout: "2006/1/2"},
	{format: "yyyy.MM.dd", layout: "2006.1.2"},
	{format: "dd-MMM-yyyy", layout: "2-Jan-2006"},
	{format: "dd MMM yyyy", layout: "2 Jan 2006"},
	{format: "MMM dd, yyyy", layout: "Jan 2, 2006"},
}

const clockPattern = `([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(?:\.(\d{1,7}))?)?`

var (
	dayAndClock = regexp.MustCompile(`^(.{8,12})[ T]` + clockPattern + `(?:( [AP]M)|( ?(?:Z|[-+]\d\d(?::?\d\d)?)))?$`)
	clockAlone  = regexp.MustCompile(`^` + clockPattern + `$`)
	shortYear   = regexp.MustCompile(`^\d\d?([./-])\d\d?[./-]\d\d$`)
)

func (m *moments) add(f ingest.Field) bool {
	day, seconds, fraction, halfDay, offset := f.Text, "", "", "", ""
	if strings.Contains(f.Text, ":") {
		parts := dayAndClock.FindStringSubmatch(f.Text)
		if parts == nil {
			return false
		}
		day, seconds, fraction, halfDay, offset = parts[1], parts[3], parts[4], parts[5], parts[6]
	}
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		if _, err := time.Parse(m.layout, day); err != nil {
			return false
		}
		m.used = true
	}
	if halfDay != "" {
		if m.format == "" || fraction != "" {
			return false
		}
		m.addTwelveHours(seconds != "")
	}
	if m.count++; offset != "" {
		m.offsets++
	}
	m.timed = m.timed || day != f.Text
	m.fraction = max(m.fraction, len(fraction))
	return true
}

func (m *moments) addTwelveHours(withSeconds bool) {
	format := m.format + " h:mm tt"
	if withSeconds {
		format = m.format + " h:mm:ss tt"
	}
	if !slices.Contains(m.twelveHours, format) {
		m.twelveHours = append(m.twelveHours, format)
	}
}

func (m *moments) declare() (sqlType string, settings []setting) {
	switch {
	case m.format != "" && !m.used, m.offsets != 0 && m.offsets != m.count:
		return "", nil
	case m.twelveHours != nil:
		settings = []setting{{key: "date_format", value: quoteList(append([]string{m.format}, m.twelveHours...))}}
	case m.format != "":
		settings = []setting{{key: "date_format", value: quote(m.format)}}
	}
	switch {
	case m.offsets > 0:
		return withFraction("datetimeoffset", m.fraction), settings
	case m.timed:
		return withFraction("datetime2", m.fraction), settings
	}
	return "date", settings
}

func (m *moments) convention() (topic, choice string) { return "order of day and month", m.order }

func withFraction(name string, digits int) string {
	switch {
	case digits > 3:
		digits = 7
	case digits > 0:
		digits = 3
	}
	return fmt.Sprintf("%s(%d)", name, digits)
}

// clocks is the reading as times of day.
type clocks struct{ fraction int }

func (c *clocks) add(f ingest.Field) bool {
	parts := clockAlone.FindStringSubmatch(f.Text)
	if parts != nil {
		c.fraction = max(c.fraction, len(parts[3]))
	}
	return parts != nil
}

func (c *clocks) declare() (string, []setting) { return withFraction("time", c.fraction), nil }
