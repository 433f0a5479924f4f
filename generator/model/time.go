package model

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// GivenTime is a time as a user writes it. Without an offset, Time holds the digits as if they were UTC.
type GivenTime struct {
	Time      time.Time
	HasOffset bool
}

// ParseTime reads a date, or a date and time, in ISO 8601. Empty text gives the zero time.
func ParseTime(text string) (GivenTime, error) {
	if text == "" {
		return GivenTime{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04",
		time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return GivenTime{at, layout == time.RFC3339}, nil
		}
	}
	return GivenTime{}, fmt.Errorf("%q is not a valid time; write it as 2024-02-18 or 2024-02-18T06:00:00+01:00", text)
}

// parseInterval reads a length of time up to ten years, such as 90m or 8d.
func parseInterval(text string) (interval time.Duration, ok bool) {
	interval, err := time.ParseDuration(text)
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 14)
		interval = time.Duration(n) * 24 * time.Hour
	}
	return interval, err == nil && interval >= 0 && interval <= 3660*24*time.Hour
}
