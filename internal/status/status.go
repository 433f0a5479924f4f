// Package status reads the state of each table of a deployed process, without waiting for running jobs.
package status

import (
	"context"
	"database/sql"
	"slices"

	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/run"
)

// Table is the state of one source, target or part of the vault.
type Table struct {
	Name        string    `json:"table"`
	LastJob     *run.Job  `json:"lastJob"`
	Delivery    *Delivery `json:"unfinishedDelivery"`
	DeletesHeld int       `json:"deletesHeld"` // by the latest full delivery of the table, or of each scope
	RowsOpen    int       `json:"rowsOpen"`    // rejected, and not replaced, corrected or dismissed since
	RowsWaiting int       `json:"rowsWaiting"` // those of them that lack only a parent
	RowsToLoad  int       `json:"rowsToLoad"`
	Inbox       string    `json:"inbox,omitempty"` // the files that the last run of the inbox left
}

// Delivery is a delivery that has not been processed yet.
type Delivery struct {
	State string `json:"state"`
	File  string `json:"file,omitempty"`
	Rows  int    `json:"rows"`
}

// Read returns the state of the named tables, in the order in which they run.
func Read(ctx context.Context, pool *sql.DB, names []string) ([]Table, error) {
	type row struct {
		Table
		delivery Delivery
		flagged  string // a target's L2 table
	}
	rows, err := db.Select(ctx, pool, func(r *row) []any {
		return []any{
			&r.Name, &r.Inbox, &r.flagged, &r.RowsOpen, &r.RowsWaiting, &r.delivery.State, &r.delivery.File, &r.delivery.Rows, &r.DeletesHeld,
		}
	}, db.Prefixed(ctx, `SELECT c.TableName, COALESCE(s.InboxNote, N''), CASE c.Kind WHEN N'target' THEN c.HistoryTable ELSE N'' END,
			COALESCE(r.Rows, 0), COALESCE(r.Waiting, 0),
			COALESCE(d.State, ''), COALESCE(d.FileName, N''), COALESCE(d.RowsDelivered, 0),
			COALESCE(held.Deletes, 0)
		FROM etl.Catalog AS c
		LEFT JOIN etl.TableState AS s WITH (READUNCOMMITTED) ON s.TableName = c.TableName
		LEFT JOIN (SELECT TableName, SUM(Deletes) AS Deletes FROM etl.HeldDelete GROUP BY TableName) AS held ON held.TableName = c.TableName
		LEFT JOIN (
			SELECT TableName, COUNT(*) AS Rows, SUM(CAST(IsWaiting AS int)) AS Waiting FROM etl.Rejection WITH (READUNCOMMITTED)
			WHERE State = 'open' GROUP BY TableName) AS r ON r.TableName = c.TableName
		LEFT JOIN etl.Delivery AS d WITH (READUNCOMMITTED) ON d.TableName = c.TableName AND d.State IN ('open', 'pending', 'refused')
		ORDER BY c.RunOrder`))
	if err != nil {
		return nil, err
	}
	jobs, err := lastJobs(ctx, pool)
	if err != nil {
		return nil, err
	}
	var tables []Table
	for _, r := range rows {
		if !slices.Contains(names, r.Name) {
			continue
		}
		r.LastJob = jobs[r.Name]
		if r.delivery.State != "" {
			r.Delivery = &r.delivery
		}
		if r.flagged != "" {
			count := `SELECT COUNT(*) FROM ` + r.flagged + ` WITH (READUNCOMMITTED) WHERE [_ToLoad] = 1` // the catalog has quoted the name
			if err := pool.QueryRowContext(ctx, count).Scan(&r.RowsToLoad); err != nil {
				return nil, err
			}
		}
		tables = append(tables, r.Table)
	}
	return tables, nil
}

func lastJobs(ctx context.Context, pool *sql.DB) (map[string]*run.Job, error) {
	jobs, err := run.Jobs(ctx, pool,
		db.Prefixed(ctx, `j.JobInstanceId IN (SELECT MAX(JobInstanceId) FROM etl.JobInstance WITH (READUNCOMMITTED) GROUP BY TableName)`))
	byTable := map[string]*run.Job{}
	for _, job := range jobs {
		byTable[job.Table] = &job
	}
	return byTable, err
}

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
