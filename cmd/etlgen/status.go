package main

import (
	"context"
	"database/sql"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/status"
)

func newStatusCommand(a *app) *cobra.Command {
	var asJSON, check bool
	cmd := &cobra.Command{
		Use:   "status [TABLE...]",
		Short: "Show the last run of each table, and what is waiting",
		Long: `Shows each table's last job, and below that: unfinished deliveries, deletes that are held back,
rows that wait for a parent and rows that wait to be loaded. It needs no metadata.`,
		Example: `  etlgen status
  etlgen status source.Customer --json
  etlgen status --check`,
		RunE: func(cmd *cobra.Command, args []string) error {
			pool, err := a.process(cmd.Context())
			if err != nil {
				return err
			}
			names, err := fullNames(cmd.Context(), pool, args)
			if err != nil {
				return err
			}
			if check {
				return checkStatus(cmd.Context(), pool, names, asJSON)
			}
			tables, err := status.Read(cmd.Context(), pool, names)
			if err != nil {
				return err
			}
			return printList(tables, asJSON, status.Write, "No tables.")
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&check, "check", false, "list only what needs attention, and exit 1 if anything does")
	return cmd
}

func checkStatus(ctx context.Context, pool *sql.DB, names []string, asJSON bool) error {
	alerts, err := status.Alerts(ctx, pool, names)
	if err == nil {
		err = printList(alerts, asJSON, status.WriteAlerts, "Nothing needs attention.")
	}
	if err == nil && len(alerts) > 0 {
		return exitError{code: exitFailed}
	}
	return err
}
