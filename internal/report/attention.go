package report

import (
	"context"
	"database/sql"

	"github.com/etlgen/etlgen/internal/db"
)

// alert is a row of etl.Attention.
type alert struct {
	Table, Reason, Message string
	Since                  sql.NullTime
}

// readAlerts groups the alerts by whatever reasons the view gives, the newest first.
func readAlerts(ctx context.Context, pool *sql.DB) (map[string][]alert, error) {
	alerts, err := db.Select(ctx, pool, func(a *alert) []any { return []any{&a.Table, &a.Reason, &a.Message, &a.Since} },
		db.Prefixed(ctx, `SELECT TableName, Reason, COALESCE(Message, N''), Since FROM etl.Attention ORDER BY Since DESC, TableName`))
	byReason := map[string][]alert{}
	for _, a := range alerts {
		byReason[a.Reason] = append(byReason[a.Reason], a)
	}
	return byReason, err
}
