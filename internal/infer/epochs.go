package infer

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/ingest"
)

// wrappedTimes reads Unix milliseconds as OData and .NET write them: /Date(1700000000000)/.
type wrappedTimes struct{}

var wrappedTime = regexp.MustCompile(`^/Date\(-?\d{1,15}\)/$`)

func (wrappedTimes) add(f ingest.Field) bool { return wrappedTime.MatchString(f.Text) }

func (wrappedTimes) declare() (string, []setting) {
	return "datetime2(3)", []setting{{key: "date_format", value: quote("unix_ms")}}
}

func (wrappedTimes) prepare(column string) string {
	return "REPLACE(REPLACE(" + model.DeliveredName(tsql.Ident(column)).String() + ", '/Date(', ''), ')/', '')"
}

// span is the smallest and the largest value of a column of plain numbers.
type span struct {
	count     int
	low, high float64
}

func (s *span) add(text string) {
	if text[0] < '1' || text[0] > '9' {
		return
	}
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		if s.count++; s.count == 1 {
			s.low = n
		}
		s.low, s.high = min(s.low, n), max(s.high, n)
	}
}

var identifierName = regexp.MustCompile(`(?i)(id|no|nr|key|number|nummer)$`)

// suggestEpoch notes that numbers between the years 2001 and 2033 may be times. No file can prove that they are.
func (f field) suggestEpoch() {
	for _, e := range []struct {
		low, high       float64
		format, sqlType string
	}{{1e9, 2e9, "unix", "datetime2(0)"}, {1e12, 2e12, "unix_ms", "datetime2(3)"}, {37_000, 48_700, "excel", "datetime2(3)"}} {
		if s := f.span; s.count > 0 && s.count == f.values && s.low >= e.low && s.high < e.high && !identifierName.MatchString(f.name) {
			f.note(`If %q is a time, write type = %q, date_format = %q.`, f.example, e.sqlType, e.format)
		}
	}
}
