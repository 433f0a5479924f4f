package run

import (
	"context"
	"time"

	"github.com/etlgen/etlgen/internal/db"
)

// Job is a row of etl.JobInstance.
type Job struct {
	ID           int64     `json:"jobInstanceId"`
	Table        string    `json:"table"`
	Step         string    `json:"step"`
	Status       string    `json:"status"`
	File         string    `json:"file,omitempty"`
	StartedAt    time.Time `json:"startedAt"`
	Seconds      float64   `json:"seconds"`
	RowsRead     int       `json:"rowsRead"`
	RowsFiltered int       `json:"rowsFiltered"`
	RowsSkipped  int       `json:"rowsSkipped"`
	RowsRejected int       `json:"rowsRejected"`
	RowsWaiting  int       `json:"rowsWaiting"`
	Warnings     int       `json:"warnings"`
	RowsInserted int       `json:"rowsInserted"`
	RowsUpdated  int       `json:"rowsUpdated"`
	RowsDeleted  int       `json:"rowsDeleted"`
	DeletesHeld  int       `json:"deletesHeld"`
	RowsLoaded   int       `json:"rowsLoaded"`
	RowsRefused  int       `json:"rowsRefused"`
	Message      string    `json:"message,omitempty"`
	Login        string    `json:"login,omitempty"`
	Defers       bool      `json:"-"` // it has left deletes for later
	IsLate       bool      `json:"-"`
}

// Succeeded reports whether the job completed, with or without rejected rows.
func (j Job) Succeeded() bool { return j.Status == "succeeded" }

// HeldBack reports whether any rows were rejected or refused, or deletes held back.
func (j Job) HeldBack() bool { return j.RowsRejected+j.RowsWaiting+j.DeletesHeld+j.RowsRefused > 0 }

// Jobs reads the jobs that meet a SQL condition on the alias j, oldest first. It does not wait for running jobs.
func Jobs(ctx context.Context, q db.Querier, condition string, args ...any) ([]Job, error) {
	return db.Select(ctx, q, func(j *Job) []any {
		return []any{
			&j.ID, &j.Table, &j.Step, &j.Status, &j.File, &j.StartedAt, &j.Seconds, &j.RowsRead, &j.RowsFiltered, &j.RowsSkipped,
			&j.RowsRejected, &j.RowsWaiting, &j.Warnings, &j.RowsInserted, &j.RowsUpdated, &j.RowsDeleted, &j.DeletesHeld,
			&j.RowsLoaded, &j.RowsRefused, &j.Message, &j.Login, &j.Defers, &j.IsLate,
		}
	}, db.Prefixed(ctx, `SELECT j.JobInstanceId, j.TableName, j.Step, CASE d.State WHEN 'discarded' THEN d.State ELSE j.Status END,
			COALESCE(d.FileName, N''), j.StartedAt,
			DATEDIFF_BIG(millisecond, j.StartedAt, COALESCE(j.EndedAt, SYSUTCDATETIME())) / 1e3, j.RowsRead, j.RowsFiltered, j.RowsSkipped,
			j.RowsRejected, j.RowsWaiting, j.Warnings, j.RowsInserted, j.RowsUpdated, j.RowsDeleted, j.DeletesHeld,
			j.RowsLoaded, j.RowsRefused, COALESCE(j.Message, N''), COALESCE(j.Login, N''),
			SIGN(j.DeletesDeferred), ISNULL(d.IsLate, 0)
		FROM etl.JobInstance AS j WITH (READUNCOMMITTED)
		LEFT JOIN etl.Delivery AS d WITH (READUNCOMMITTED) ON d.TableName = j.TableName AND d.DeliveryId = j.DeliveryId
		WHERE `)+condition+` ORDER BY j.JobInstanceId`, args...)
}
