package errorlog

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Sheet is the rejected rows of one source.
type Sheet struct {
	Source  string
	Columns []string // the declared ones
	Rows    []Row
}

// Row is a rejected row as it was delivered.
type Row struct {
	Values                []string
	Reasons               []string
	ID, Job, File, Number string
	Line                  string // the text of a row that could not be read
}

// Sheets returns the sources' open rejected rows that have a selected violation, each with all its reasons.
func (l *Log) Sheets(ctx context.Context) ([]Sheet, error) {
	var sheets []Sheet
	for _, t := range l.tables {
		if t.kind != "source" {
			continue
		}
		sheet, err := l.sheet(ctx, t)
		if err != nil {
			return nil, err
		}
		if len(sheet.Rows) > 0 {
			sheets = append(sheets, sheet)
		}
	}
	return sheets, nil
}

// rowKey identifies a row of a job.
type rowKey struct{ job, rowID string }

// reasons returns the violations of each row of the selected jobs, whatever their rule and column.
func (l *Log) reasons(ctx context.Context, t table) (map[rowKey][]Violation, error) {
	everyRule := *l
	everyRule.selection.Rule, everyRule.selection.Column = "", ""
	violations, err := everyRule.violations(ctx, t, math.MaxInt32)
	byRow := map[rowKey][]Violation{}
	for _, v := range violations {
		row := rowKey{fmt.Sprint(v.Job), fmt.Sprint(v.rowID)}
		byRow[row] = append(byRow[row], v)
	}
	return byRow, err
}

// reason describes a violation for the cell beside its row.
func (v Violation) reason() string {
	reason := v.Message
	if v.Column != "" {
		reason = v.Column + ": " + reason
	}
	return withSeverity(reason, v.Severity)
}

func (l *Log) sheet(ctx context.Context, t table) (Sheet, error) {
	sheet := Sheet{Source: t.shortName}
	reasons, err := l.reasons(ctx, t)
	if err != nil {
		return sheet, err
	}
	from, args := l.from(ctx, t)
	types, rows, err := db.SelectText(ctx, l.pool, `
		SELECT * FROM `+t.rejected+` WITH (READUNCOMMITTED)
		WHERE [_RejectedId] IN (SELECT r.RejectedId`+from+` AND r.State = 'open')
		ORDER BY [_JobInstanceId], [_RowId]`, args...)
	names := slice.Map(types, (*sql.ColumnType).Name)
	sheet.Columns = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, "_") })
	cells := map[string]sql.NullString{}
	for _, values := range rows {
		for i, name := range names {
			cells[name] = values[i]
		}
		row := newRow(cells, sheet.Columns)
		for _, v := range reasons[rowKey{row.Job, cells["_RowId"].String}] {
			row.File, row.Reasons = v.File, append(row.Reasons, v.reason())
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	return sheet, err
}

func newRow(cells map[string]sql.NullString, columns []string) Row {
	row := Row{ID: cells["_RejectedId"].String, Job: cells["_JobInstanceId"].String, Number: cells["_RowNumber"].String}
	for _, name := range columns {
		row.Values = append(row.Values, cells[name].String)
	}
	var faults []ingest.Fault
	if json.Unmarshal([]byte(cells["_Faults"].String), &faults) != nil {
		row.Line = cells["_Faults"].String
	}
	for _, f := range faults {
		// A value that is of the wrong kind, such as a JSON array, is kept only in its fault.
		if at := slices.Index(columns, f.Column); at >= 0 && row.Values[at] == "" {
			row.Values[at] = f.Value
		} else if at < 0 {
			row.Line = f.Value
		}
	}
	return row
}
