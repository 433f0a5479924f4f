package main

import (
	"context"
	"database/sql"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newUndoCommand(a *app) *cobra.Command {
	var accept bool
	cmd := &cobra.Command{
		Use:   "undo SOURCE|SET",
		Short: "Remove the last delivery of a source or set from all histories",
		Long: `Removes the last processed delivery of a source, or of its set, from T2, the vault and L2, as if it had never arrived.
Repeat it to go further back. Your tables follow on the next run, and an inbox does not load the same file again.`,
		Example: "  etlgen undo Customer",
		Args:    cobra.ExactArgs(1),
		RunE: a.onSource(func(ctx context.Context, pool *sql.DB, source string) (err error) {
			message, err := delivery.Undo(ctx, pool, source, accept)
			if err == nil {
				terminal.Println(terminal.Printable(message), "Targets follow on their next run.")
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&accept, "accept", false, "undo even if a target loses versions that it cannot read again")
	return cmd
}
