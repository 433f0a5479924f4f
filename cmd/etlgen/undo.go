package main

import (
	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newUndoCommand(a *app) *cobra.Command {
	var accept bool
	cmd := &cobra.Command{
		Use:   "undo SOURCE",
		Short: "Remove a source's last delivery from the history and the vault",
		Long: `Removes the last processed delivery of a source from T2 and the vault, as if it had never arrived.
Repeat it to go further back. Targets follow on their next run, and an inbox does not load the same file again.`,
		Example: "  etlgen undo Customer",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			pool, err := a.process(cmd.Context())
			if err != nil {
				return err
			}
			message, err := ingest.Undo(cmd.Context(), pool, args[0], accept)
			if err == nil {
				terminal.Println(terminal.Printable(message), "Targets follow on their next run.")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&accept, "accept", false, "let targets lose the versions that they cannot read again")
	return cmd
}
