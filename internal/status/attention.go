package status

import (
	"context"
	"database/sql"
	"slices"

	"github.com/etlgen/etlgen/internal/db"
)

// Alert is a row of etl.Attention: a problem that someone must look at.
type Alert struct {
	Table   string       `json:"table"`
	Reason  string       `json:"reason"`
	Message string       `json:"message"`
	Since   sql.NullTime `json:"-"`
}

// Alerts reads the alerts of the named tables, or of all if names is nil.
func Alerts(ctx context.Context, pool *sql.DB, names []string) ([]Alert, error) {
	alerts, err := db.Select(ctx, pool, func(a *Alert) []any { return []any{&a.Table, &a.Reason, &a.Message, &a.Since} },
		db.Prefixed(ctx, `SELECT TableName, Reason, COALESCE(Message, N''), Since FROM etl.Attention ORDER BY TableName, Reason, Since`))
	return slices.DeleteFunc(alerts, func(a Alert) bool { return names != nil && !slices.Contains(names, a.Table) }), err
}
