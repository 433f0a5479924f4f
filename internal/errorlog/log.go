// Package errorlog reads the error log and the rejected rows of a deployed process.
package errorlog

import (
	"context"
	"database/sql"
	"slices"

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
