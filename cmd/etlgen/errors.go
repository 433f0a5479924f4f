package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/errorlog"
	"github.com/etlgen/etlgen/internal/terminal"
)

type errorsFlags struct {
	errorlog.Selection
	export              string
	rows, json, dismiss bool
	limit               int
}

func newErrorsCommand(a *app) *cobra.Command {
	var f errorsFlags
	cmd := &cobra.Command{
		Use:   "errors [TABLE...]",
		Short: "Show why rows were held back, and export them for correction",
		Long: `Shows what is wrong now: the violations of the rejected rows that are still open, and the warnings and refusals
of each table's latest delivery and load. They are grouped by table, rule and column. It needs no metadata.`,
		Example: `  etlgen errors
  etlgen errors Customer --rule conversion --rows
  etlgen errors --since 2024-02-01 --json
  etlgen errors Customer --rule one_of --dismiss
  etlgen errors Customer --export fix.xlsx    # correct it, then: etlgen ingest Customer fix.xlsx --delta`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if f.json && !cmd.Flags().Changed("limit") {
				f.limit = 0
			}
			return a.showErrors(cmd.Context(), names, f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Rule, "rule", "", "only this rule")
	flags.StringVar(&f.Column, "column", "", "only this column")
	flags.BoolVar(&f.All, "all", false, "show the errors of every job in the log")
	flags.Func("since", "only the jobs since this `time`, in ISO 8601; UTC unless it has an offset", setTime(&f.Since))
	flags.Int64Var(&f.Job, "job", 0, "only the job with this number")
	flags.BoolVar(&f.rows, "rows", false, "list the violations one by one")
	flags.IntVar(&f.limit, "limit", 100, "how many violations --rows lists; 0 lists all, which is the default with --json")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	flags.StringVar(&f.export, "export", "", "write the sources' rejected rows as delivered, with their reasons, to this new .xlsx file")
	cmd.MarkFlagsMutuallyExclusive("all", "since", "job")
	flags.BoolVar(&f.dismiss, "dismiss", false, "close the selected open rows: they are no longer listed or tried again, and may be purged")
	cmd.MarkFlagsMutuallyExclusive("dismiss", "export", "rows")
	cmd.MarkFlagsMutuallyExclusive("dismiss", "export", "json")
	cmd.MarkFlagsMutuallyExclusive("dismiss", "since")
	return cmd
}

func (a *app) showErrors(ctx context.Context, names []string, f errorsFlags) error {
	if f.limit < 0 {
		return usageError("--limit must not be negative")
	}
	if f.export != "" && !strings.EqualFold(filepath.Ext(f.export), ".xlsx") {
		return usageError("--export writes a workbook, so its name must end in .xlsx")
	}
	pool, err := a.process(ctx)
	if err == nil {
		f.Tables, err = fullNames(ctx, pool, preferTables(ctx, pool, names))
	}
	if err != nil {
		return err
	}
	log, err := errorlog.Open(ctx, pool, f.Selection)
	switch {
	case err != nil:
		return err
	case f.export != "":
		return exportRejected(ctx, log, f.export)
	case f.dismiss:
		dismissed, err := log.Dismiss(ctx)
		if err == nil {
			terminal.Printf("Rejected rows dismissed: %d\n", dismissed)
		}
		return err
	case f.rows:
		return listViolations(ctx, log, f)
	default:
		return listGroups(ctx, log, f)
	}
}

func listGroups(ctx context.Context, log *errorlog.Log, f errorsFlags) error {
	groups, err := log.Groups(ctx)
	if err != nil {
		return err
	}
	if err := printList(groups, f.json, errorlog.WriteGroups, "No errors."); err != nil || f.json {
		return err
	}
	if len(groups) > 0 {
		terminal.Println("\n--rows lists them one by one. --export FILE.xlsx writes the rejected rows for correction.")
	}
	earlier := log.Logged()
	for _, g := range groups {
		earlier -= g.Count
	}
	if earlier > 0 && f.IsCurrent() && f.Rule+f.Column == "" {
		terminal.Printf("Earlier jobs logged %d more; --all shows them.\n", earlier)
	}
	return nil
}

func listViolations(ctx context.Context, log *errorlog.Log, f errorsFlags) error {
	violations, more, err := log.Violations(ctx, f.limit)
	if err == nil {
		err = printList(violations, f.json, errorlog.WriteViolations, "No errors.")
	}
	if more {
		fmt.Fprintf(terminal.Stderr(), "These are the first %d. --limit 0 lists all.\n", f.limit)
	}
	return err
}
