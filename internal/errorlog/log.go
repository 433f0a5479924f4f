// Package errorlog reads the error log and the rejected rows of a deployed process.
package errorlog

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/etlgen/etlgen/internal/db"
)

// Log is a selection of the error log.
type Log struct {
	pool      *sql.DB
	selection Selection
	tables    []table
}

// table is a source, target or vault table that has logged something.
type table struct {
	name, kind, shortName string
	rejected              string // the quoted name of its table of rejected rows; empty for a vault table, which only logs warnings
	logged                int    // the number of its violations
	checkedFrom           int64  // the first job whose warnings are still current
	lastLoad              int64  // its latest successful load
}

// Open finds the tables that have violations, and their latest jobs.
func Open(ctx context.Context, pool *sql.DB, s Selection) (*Log, error) {
	// A full delivery replaces the warnings of all earlier ones. The deltas of one run count as one delivery.
	tables, err := db.Select(ctx, pool, func(t *table) []any {
		return []any{&t.name, &t.kind, &t.shortName, &t.rejected, &t.logged, &t.checkedFrom, &t.lastLoad}
	}, db.Prefixed(ctx, `SELECT c.TableName, c.Kind, c.Name, COALESCE(c.RejectedTextTable, N''), e.Logged,
			COALESCE((
				SELECT MIN(j.JobInstanceId) FROM etl.JobInstance AS j WITH (READUNCOMMITTED)
				WHERE j.RunId = checked.RunId AND j.TableName = c.TableName AND checked.IsFull = 0), checked.JobInstanceId, 0),
			COALESCE((
				SELECT MAX(j.JobInstanceId) FROM etl.JobInstance AS j WITH (READUNCOMMITTED)
				WHERE j.TableName = c.TableName AND j.Step IN ('run', 'load') AND (j.Status = 'succeeded' OR j.RowsRefused > 0
					OR c.Kind = N'assert' AND j.RowsRejected > 0) AND (c.RejectedTable IS NOT NULL OR c.Kind = N'assert' OR j.RowsRead > 0)), 0)
		FROM etl.Catalog AS c
		JOIN (SELECT TableName, COUNT(*) AS Logged FROM etl.Error WITH (READUNCOMMITTED) GROUP BY TableName) AS e ON e.TableName = c.TableName
		OUTER APPLY (
			SELECT TOP (1) j.JobInstanceId, j.RunId, j.IsFull FROM etl.JobInstance AS j WITH (READUNCOMMITTED)
			WHERE j.TableName = c.TableName AND j.Step IN ('run', 'check') AND j.Status NOT IN ('running', 'undone')
				AND (j.RowsRead > 0 OR j.Status = 'succeeded' AND (j.DeliveryId IS NOT NULL OR c.Kind = N'target'))
			ORDER BY j.JobInstanceId DESC) AS checked
		ORDER BY c.RunOrder`))
	return &Log{pool, s, slices.DeleteFunc(tables, func(t table) bool { return s.Tables != nil && !slices.Contains(s.Tables, t.name) })}, err
}

// Logged counts all violations of the selected tables, including those that the selection filters out.
func (l *Log) Logged() (n int) {
	for _, t := range l.tables {
		n += t.logged
	}
	return n
}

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
		LEFT JOIN etl.Rejection AS r WITH (READUNCOMMITTED)
			ON r.TableName = j.TableName AND r.JobInstanceId = e.JobInstanceId AND r.RowId = e.RowId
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

// Dismiss closes the selected open rows, and returns their number.
func (l *Log) Dismiss(ctx context.Context) (total int, err error) {
	s := l.selection
	for _, t := range l.tables {
		if t.rejected == "" {
			continue
		}
		var dismissed int
		err := l.pool.QueryRowContext(ctx,
			db.Prefixed(ctx, `DECLARE @Rows int; EXEC etl.DismissRows @p1, @p2, @p3, @p4, @Rows OUTPUT; SELECT @Rows;`),
			t.name, sql.NullString{String: s.Rule, Valid: s.Rule != ""}, sql.NullString{String: s.Column, Valid: s.Column != ""},
			sql.NullInt64{Int64: s.Job, Valid: s.Job != 0}).Scan(&dismissed)
		if err != nil {
			return total, err
		}
		total += dismissed
	}
	return total, nil
}
