package infer

import (
	"regexp"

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
