package run

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/terminal"
)

// Preview is what a run would do with a delivery.
type Preview struct {
	Job      Job       `json:"job"`
	Findings []Finding `json:"findings"`
}

// Finding is one kind of change or violation.
type Finding struct {
	Change   string    `json:"change"` // new, changed, deleted, rejected or warning
	Rule     string    `json:"rule,omitempty"`
	Column   string    `json:"column,omitempty"`
	Rows     int       `json:"rows"`
	Examples []Example `json:"examples"`
}

// Example is one row of a finding.
type Example struct {
	RowNumber *int    `json:"rowNumber"` // nil for a key that is absent
	Key       *string `json:"key"`
	Old       *string `json:"old"`
	New       *string `json:"new"`
	Message   *string `json:"message,omitempty"`
}

// PreviewOptions are the settings of a preview.
type PreviewOptions struct {
	Examples int  // the number of rows to show for each finding
	Accept   bool // preview a run with --accept
}

// PreviewFiles delivers files, previews their run, and rolls both back.
func PreviewFiles(ctx context.Context, pool *sql.DB, shares []delivery.Share, sent delivery.Options,
	options PreviewOptions) (previews []Preview, err error) {
	_, err = delivery.Deliver(ctx, pool, shares, sent, func(tx *sql.Tx) (err error) {
		previews, err = PreviewPending(ctx, tx, shares[0].Source.Set, options)
		return err
	})
	return previews, err
}

// PreviewPending runs the deployed steps on the pending deliveries of a set, and rolls them back. It returns one preview for each source.
func PreviewPending(ctx context.Context, q db.Querier, set *model.Set, options PreviewOptions) (previews []Preview, err error) {
	previews = make([]Preview, len(set.Members))
	for i := 0; i < len(previews) && err == nil; i++ {
		previews[i], err = previewSource(ctx, q, set.Members[i], options)
	}
	// The procedure masks each error that it can catch, and raises it under etlgen's own number.
	cause, isServers := errors.AsType[mssql.Error](err)
	if isServers && cause.Number != db.OwnError && slices.ContainsFunc(set.Members, func(t *model.Table) bool { return t.SeesSensitive }) {
		return nil, fmt.Errorf("error %d; its text is withheld, since it may quote a sensitive value", cause.Number)
	}
	return previews, err
}

func previewSource(ctx context.Context, q db.Querier, source *model.Table, options PreviewOptions) (Preview, error) {
	p := Preview{Job: Job{Step: "preview"}, Findings: []Finding{}}
	rows, err := q.QueryContext(ctx, db.Prefixed(ctx, `EXEC etl.PreviewDelivery @p1, @p2, @p3;`),
		source.ID(), options.Examples, options.Accept)
	if err != nil {
		return p, err
	}
	defer func() { _ = rows.Close() }()
	for j := &p.Job; err == nil && rows.Next(); {
		var message sql.NullString
		err = rows.Scan(&j.Table, &j.Status, &message, &j.RowsRead, &j.RowsFiltered, &j.RowsSkipped, &j.RowsRejected, &j.RowsWaiting,
			&j.Warnings, &j.RowsInserted, &j.RowsUpdated, &j.RowsDeleted, &j.DeletesHeld)
		j.Message = message.String
	}
	for hasFindings := rows.NextResultSet(); err == nil && hasFindings && rows.Next(); {
		var f Finding
		var e Example
		var rule, column sql.NullString
		err = rows.Scan(&f.Change, &rule, &column, &f.Rows, &e.RowNumber, &e.Key, &e.Old, &e.New, &e.Message)
		f.Rule, f.Column = rule.String, column.String
		if n := len(p.Findings); n == 0 || p.Findings[n-1].title() != f.title() {
			p.Findings = append(p.Findings, f)
		}
		last := &p.Findings[len(p.Findings)-1]
		last.Examples = append(last.Examples, e)
	}
	if err != nil {
		return p, err
	}
	return p, rows.Err()
}

func (f Finding) title() string {
	title := f.Change
	if f.Rule != "" {
		title += " by " + f.Rule
	}
	if f.Column != "" {
		title += " in " + f.Column
	}
	return title
}

func (e Example) describe(change string) string {
	shown := func(value *string) string {
		if value == nil {
			return "NULL"
		}
		return fmt.Sprintf(`"%.60s"`, terminal.Printable(*value))
	}
	line := "\t"
	if e.RowNumber != nil {
		line = fmt.Sprintf("row %d\t", *e.RowNumber)
	}
	if e.Key != nil {
		line += fmt.Sprintf("%.60s", terminal.Printable(*e.Key))
	}
	switch {
	case change == "changed":
		line += "\t" + shown(e.Old) + " -> " + shown(e.New)
	case e.Message != nil:
		line += "\t" + shown(e.New) + "\t" + terminal.Printable(*e.Message)
	}
	return line
}

// Write prints the counts, and below them each finding with its examples.
func (p Preview) Write(w io.Writer) error {
	var b strings.Builder
	switch j := p.Job; j.Status {
	case "idle":
		fmt.Fprintf(&b, "%s: a run would have nothing to do.\n", terminal.Printable(j.Table))
	case "refused":
		fmt.Fprintf(&b, "%s: a run would refuse this delivery.\n", terminal.Printable(j.Table))
	default:
		fmt.Fprintf(&b, "%s: a run would read %d rows: %d rejected, %d new, %d changed, %d deleted.\n",
			terminal.Printable(j.Table), j.RowsRead, j.RowsRejected, j.RowsInserted, j.RowsUpdated, j.RowsDeleted)
	}
	for _, remark := range p.Job.Remarks() {
		fmt.Fprintln(&b, terminal.Printable(remark))
	}
	grid := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, f := range p.Findings {
		fmt.Fprintf(grid, "\n%s: %d\n", terminal.Printable(f.title()), f.Rows)
		for _, e := range f.Examples {
			fmt.Fprintln(grid, "\t"+e.describe(f.Change))
		}
	}
	if err := grid.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w, b.String()+"\n")
	return err
}
