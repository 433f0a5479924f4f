package errorlog

import (
	"context"
	"database/sql"
	"math"

	"github.com/etlgen/etlgen/internal/db"
)

// Violation is a row of etl.Error.
type Violation struct {
	Table     string  `json:"table"`
	Job       int64   `json:"jobInstanceId"`
	File      string  `json:"file,omitempty"`
	RowNumber int     `json:"rowNumber,omitempty"`
	Key       string  `json:"businessKey"`
	Column    string  `json:"column"`
	Value     *string `json:"value"`
	Rule      string  `json:"rule"`
	Severity  string  `json:"severity"`
	Message   string  `json:"message"`
	IsWaiting bool    `json:"isWaiting"` // for a parent

	rowID int64
}

// Violations returns up to limit violations, ordered by table, job and row. A limit of 0 returns all.
func (l *Log) Violations(ctx context.Context, limit int) (all []Violation, more bool, err error) {
	if limit == 0 {
		limit = math.MaxInt32 - 1
	}
	for _, t := range l.tables {
		found, err := l.violations(ctx, t, limit+1-len(all))
		if err != nil {
			return nil, false, err
		}
		if all = append(all, found...); len(all) > limit {
			return all[:limit], true, nil
		}
	}
	return all, false, nil
}

func (l *Log) violations(ctx context.Context, t table, limit int) ([]Violation, error) {
	from, args := l.from(ctx, t)
	return db.Select(ctx, l.pool, func(v *Violation) []any {
		return []any{&v.Table, &v.Job, &v.rowID, &v.File, &v.RowNumber, &v.Key, &v.Column, &v.Value, &v.Rule, &v.Severity, &v.Message,
			&v.IsWaiting}
	}, `SELECT TOP (@Most) e.TableName, e.JobInstanceId, COALESCE(e.RowId, 0), COALESCE(e.FileName, d.FileName, N''),
			COALESCE(e.RowNumber, 0),
			COALESCE(e.BusinessKey, N''), COALESCE(e.ColumnName, N''), e.Value, e.RuleName, e.Severity, e.Message,
			CASE WHEN r.IsWaiting = 1 THEN 1 ELSE 0 END`+from+`
		ORDER BY e.JobInstanceId, e.RowId, e.ColumnName, e.RuleName, e.ErrorId`, append(args, sql.Named("Most", limit))...)
}
