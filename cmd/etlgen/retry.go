package main

import (
	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/run"
)

func newRetryCommand(a *app) *cobra.Command {
	f := runFlags{Options: run.Options{Retry: true, Parallel: 1}}
	cmd := &cobra.Command{
		Use:   "retry SOURCE...",
		Short: "Process the open rejected rows again",
		Long: `Types and checks the open rejected rows again, as they were delivered. Use it after you have changed
a rule or a format and deployed that. A row that fails for the same reasons stays open and is not logged again.`,
		Example: "  etlgen retry Customer",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, names []string) error { return a.run(cmd.Context(), names, f) },
	}
	f.addShared(cmd)
	return cmd
}
