package errorlog

import (
	"context"
	"database/sql"
	"time"

	"github.com/etlgen/etlgen/internal/db"
)

// Selection chooses violations. Without All, Since or Job it chooses the current ones, which nothing has resolved yet.
type Selection struct {
	Tables []string // full names; nil selects all tables
	Rule   string
	Column string
	All    bool
	Since  time.Time
	Job    int64
}

// IsCurrent reports whether the selection is limited to the current violations.
func (s Selection) IsCurrent() bool { return !s.All && s.Since.IsZero() && s.Job == 0 }

// from returns the FROM and WHERE clauses that select a table's violations as e and their rejected rows as r, and the arguments.
func (l *Log) from(ctx context.Context, t table) (string, []any) {
	s := l.selection
	clauses := db.Prefixed(ctx, `
		FROM etl.JobInstance AS j WITH (READUNCOMMITTED)
		JOIN etl.Error AS e WITH (READUNCOMMITTED) ON e.JobInstanceId = j.JobInstanceId
		LEFT JOIN etl.Delivery AS d WITH (READUNCOMMITTED) ON d.TableName = j.TableName AND d.DeliveryId = j.DeliveryId
		LEFT JOIN etl.Rejection AS r WITH (READUNCOMMITTED) ON r.TableName = j.TableName AND r.JobInstanceId = e.JobInstanceId AND r.RowId = e.RowId
		WHERE j.TableName = @Table AND j.Status NOT IN ('running', 'undone')`)
	args := []any{sql.Named("Table", t.name)}
	and := func(applies bool, condition string, named ...any) {
		if applies {
			clauses, args = clauses+" AND ("+condition+")", append(args, named...)
		}
	}
	// Current are: the violations of open rows, what the latest load logged, and what the latest delivery has not recorded as rejected.
	and(s.IsCurrent(), `r.State = 'open' OR e.RowId IS NULL AND j.JobInstanceId >= @LastLoad
		OR e.RowId IS NOT NULL AND j.JobInstanceId >= @CheckedFrom
			AND COALESCE(r.State, 'stale') IN ('stale', 'correction', 'undone') AND COALESCE(d.State, '') <> 'discarded'`,
		sql.Named("LastLoad", t.lastLoad), sql.Named("CheckedFrom", t.checkedFrom))
	and(!s.Since.IsZero(), `j.StartedAt >= CAST(@Since AS datetime2(7))`, sql.Named("Since", db.TimeText(s.Since)))
	and(s.Job != 0, `j.JobInstanceId = @Job`, sql.Named("Job", s.Job))
	and(s.Rule != "", `e.RuleName = @Rule COLLATE Latin1_General_CI_AS`, sql.Named("Rule", s.Rule))
	and(s.Column != "", `e.ColumnName = @Column COLLATE Latin1_General_CI_AS`, sql.Named("Column", s.Column))
	return clauses, args
}
