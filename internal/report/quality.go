package report

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/errorlog"
	"github.com/etlgen/etlgen/internal/status"
)

const topErrors = 25

// Quality is what needs attention in a database now, and the rejection rates and errors of recent days.
type Quality struct {
	From, Till time.Time                 // the first and the last day, in UTC
	Alerts     map[string][]status.Alert // by reason, the newest first
	Rates      []rate                    // the highest first
	Errors     []errorlog.Group          // the most frequent ones
}

// ReadQuality reads the given number of days, up to and including today.
func ReadQuality(ctx context.Context, pool *sql.DB, project *model.Project, days int) (*Quality, error) {
	alerts, err := status.Alerts(ctx, pool, nil)
	if err != nil {
		return nil, err
	}
	q := &Quality{Alerts: map[string][]status.Alert{}}
	slices.SortStableFunc(alerts, func(a, b status.Alert) int { return b.Since.Time.Compare(a.Since.Time) })
	for _, a := range alerts {
		q.Alerts[a.Reason] = append(q.Alerts[a.Reason], a)
	}
	if err := pool.QueryRowContext(ctx, `SELECT CAST(SYSUTCDATETIME() AS date)`).Scan(&q.Till); err != nil {
		return nil, err
	}
	q.From = q.Till.AddDate(0, 0, 1-days)
	if err := q.readRates(ctx, pool, days); err != nil {
		return nil, err
	}
	log, err := errorlog.Open(ctx, pool, errorlog.Selection{Since: q.From})
	if err != nil {
		return nil, err
	}
	groups, err := log.Groups(ctx)
	slices.SortStableFunc(groups, func(a, b errorlog.Group) int { return b.Count - a.Count })
	q.Errors = groups[:min(len(groups), topErrors)]
	for i, g := range q.Errors {
		if isMasked(project, g) {
			q.Errors[i].Samples = []string{"***"}
		}
	}
	return q, err
}

// isMasked reports whether the metadata masks a group's values. The log may still show them until that metadata is deployed.
func isMasked(project *model.Project, g errorlog.Group) bool {
	return len(g.Samples) > 0 && slices.ContainsFunc(project.Tables, func(t *model.Table) bool {
		c := t.Column(g.Column)
		return t.ID() == g.Table && t.SeesSensitive && (c == nil || c.Masked || g.Rule == "malformed")
	})
}
