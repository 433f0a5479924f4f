package status

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/terminal"
)

// remarks describes what needs attention.
func (t Table) remarks() []string {
	now := run.Job{DeletesHeld: t.DeletesHeld, RowsWaiting: t.RowsWaiting}
	if t.LastJob != nil {
		now.Message, now.RowsRefused, now.Warnings = t.LastJob.Message, t.LastJob.RowsRefused, t.LastJob.Warnings
	}
	remarks := now.Remarks()
	if t.RowsOpen > 0 {
		remarks = append(remarks, fmt.Sprintf("open rejected rows: %d. `etlgen errors` says why.", t.RowsOpen))
	}
	if t.RowsToLoad > 0 {
		remarks = append(remarks, fmt.Sprintf("rows waiting to be loaded: %d", t.RowsToLoad))
	}
	if d := t.Delivery; d != nil {
		remarks = append(remarks, "a delivery is "+d.State+": "+d.describe())
	}
	if t.Inbox != "" {
		remarks = append(remarks, t.Inbox)
	}
	return remarks
}

func (d Delivery) describe() string {
	if d.State == "open" {
		return "it is being written, or was never ended."
	}
	if d.File == "" {
		return fmt.Sprintf("it has no file name; rows or documents: %d", d.Rows)
	}
	return d.File
}

// Write prints a line for each table, and below them their remarks.
func Write(w io.Writer, tables []Table) error {
	rows := [][]string{{"TABLE", "STATUS", "STARTED (UTC)", "TIME", "READ", "REJECTED", "NEW", "CHANGED", "DELETED", "LOADED"}}
	var remarks []string
	for _, t := range tables {
		rows = append(rows, t.cells())
		remarks = append(remarks, slice.Map(t.remarks(), func(remark string) string { return t.Name + ": " + remark })...)
	}
	return terminal.WriteGrid(w, rows, remarks...)
}

func (t Table) cells() []string {
	j := t.LastJob
	if j == nil {
		return append([]string{t.Name, "never run"}, slices.Repeat([]string{"-"}, 8)...)
	}
	return append([]string{t.Name, j.Status, j.StartedAt.Format("2006-01-02 15:04"), fmt.Sprintf("%.1fs", j.Seconds)}, j.Counts()...)
}

// WriteAlerts prints a line for each alert.
func WriteAlerts(w io.Writer, alerts []Alert) error {
	lines := slice.Map(alerts, func(a Alert) string { return terminal.Printable(a.Table + " (" + a.Reason + "): " + a.Message) })
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
