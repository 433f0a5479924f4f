package run

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/terminal"
)

// Remarks describes what the columns of the summary do not show.
func (j Job) Remarks() []string {
	var remarks []string
	if j.Message != "" {
		remarks = append(remarks, j.Message)
	}
	for _, r := range []struct {
		count int
		text  string
	}{
		{j.DeletesHeld, "deletes held back: %d, since some rows cannot be identified. Send the delivery again, corrected or with --accept."},
		{j.RowsWaiting, "rows waiting for a parent: %d. Later runs try them again."},
		{j.RowsRefused, "rows refused by the target table: %d. They stay flagged."},
		{j.Warnings, "warnings: %d"},
		{j.RowsFiltered, "rows left out by the filter: %d"},
		{j.RowsSkipped, "rows skipped as unchanged: %d"},
	} {
		if r.count > 0 {
			remarks = append(remarks, fmt.Sprintf(r.text, r.count))
		}
	}
	return remarks
}

// WriteSummary prints a line for each job, and below them their remarks.
func (r Result) WriteSummary(w io.Writer) error {
	rows := [][]string{{"TABLE", "STATUS", "READ", "REJECTED", "NEW", "CHANGED", "DELETED", "LOADED", "TIME", "FILE"}}
	var remarks []string
	for _, j := range r.Jobs {
		rows = append(rows, slices.Concat([]string{j.Table, j.Status}, j.Counts(), []string{fmt.Sprintf("%.1fs", j.Seconds), j.File}))
		remarks = append(remarks, slice.Map(j.Remarks(), func(remark string) string { return j.Table + ": " + remark })...)
	}
	if len(r.Jobs) == 0 {
		rows = [][]string{{"Nothing to do: no delivery is pending."}}
	}
	remarks = append(remarks, r.Notes...)
	if slices.ContainsFunc(r.Jobs, func(j Job) bool { return j.RowsRejected+j.RowsRefused+j.Warnings > 0 }) {
		remarks = append(remarks, "`etlgen errors` shows what was logged, and why.")
	}
	return terminal.WriteGrid(w, rows, remarks...)
}

// Counts lists the rows that the job has read, rejected, inserted, changed, deleted and loaded.
func (j Job) Counts() []string {
	return slice.Map([]int{j.RowsRead, j.RowsRejected, j.RowsInserted, j.RowsUpdated, j.RowsDeleted, j.RowsLoaded}, strconv.Itoa)
}
