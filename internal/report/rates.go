package report

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/etlgen/etlgen/internal/db"
)

// The size of a table's bar chart, in the units of its view box.
const (
	chartWidth  = 480
	chartHeight = 40
)

// tally counts the rows that jobs have read and rejected.
type tally struct{ Read, Rejected int64 }

func (t tally) share() float64 { return min(1, float64(t.Rejected)/float64(max(1, t.Read))) }

// Percent formats the share of rejected rows. It shows 0.0% only if none was rejected.
func (t tally) Percent() string {
	if t.Rejected > 0 && t.share() < 0.001 {
		return "< 0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*t.share())
}

// rate is one table's tally, in total and for each day.
type rate struct {
	Table string
	tally
	Worst tally
	Days  []day
}

// day is a bar of a chart, in which the table's worst day has the full height.
type day struct {
	Date time.Time
	tally
	X, Y, Width, Height float64
}

func (q *Quality) readRates(ctx context.Context, pool *sql.DB, days int) error {
	type row struct {
		table string
		day
	}
	// A delivery counts once, however often it was checked.
	rows, err := db.Select(ctx, pool, func(r *row) []any { return []any{&r.table, &r.Date, &r.Read, &r.Rejected} }, db.Prefixed(ctx, `
		SELECT c.TableName, j.Started, SUM(CAST(j.RowsRead AS bigint)), SUM(CAST(j.RowsRejected AS bigint))
		FROM (
			SELECT TableName, CAST(StartedAt AS date) AS Started, RowsRead, RowsRejected,
				ROW_NUMBER() OVER (PARTITION BY TableName, COALESCE(DeliveryId, -JobInstanceId) ORDER BY JobInstanceId DESC) AS Age
			FROM etl.JobInstance WITH (READUNCOMMITTED)
			WHERE Step IN ('run', 'check') AND Status NOT IN ('running', 'undone') AND RowsRead > 0 AND StartedAt >= CAST(@p1 AS date)
		) AS j
		JOIN etl.Catalog AS c ON c.TableName = j.TableName
		WHERE j.Age = 1 AND c.Format IS NOT NULL
		GROUP BY c.RunOrder, c.TableName, j.Started
		ORDER BY c.RunOrder, j.Started`), q.From.Format("20060102"))
	for _, r := range rows {
		if len(q.Rates) == 0 || q.Rates[len(q.Rates)-1].Table != r.table {
			q.Rates = append(q.Rates, rate{Table: r.table})
		}
		q.Rates[len(q.Rates)-1].add(r.day)
	}
	for i := range q.Rates {
		q.Rates[i].placeBars(q.From, days)
	}
	slices.SortStableFunc(q.Rates, func(a, b rate) int { return cmp.Compare(b.share(), a.share()) })
	return err
}

func (r *rate) add(d day) {
	r.Read, r.Rejected, r.Days = r.Read+d.Read, r.Rejected+d.Rejected, append(r.Days, d)
	if d.share() > r.Worst.share() {
		r.Worst = d.tally
	}
}

func (r *rate) placeBars(from time.Time, days int) {
	step := chartWidth / float64(days)
	for i := range r.Days {
		d := &r.Days[i]
		d.X, d.Width, d.Height = step*d.Date.Sub(from).Hours()/24, step*0.8, 2
		if d.Rejected > 0 {
			d.Height = max(3, chartHeight*d.share()/r.Worst.share())
		}
		d.Y = chartHeight - d.Height
	}
}

// ViewBox is the SVG view box of the chart.
func (rate) ViewBox() string { return fmt.Sprintf("0 0 %d %d", chartWidth, chartHeight) }
