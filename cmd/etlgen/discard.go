package main

import (
	"context"
	"database/sql"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newDiscardCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "discard SOURCE|SET",
		Short: "Drop a delivery that is pending or was refused",
		Long: "Drops a source's delivery that is open, pending or refused. " +
			"The history does not change, and an inbox does not load the same file again. It needs no metadata.",
		Example: "  etlgen discard Customer",
		Args:    cobra.ExactArgs(1),
		RunE: a.onSource(func(ctx context.Context, pool *sql.DB, source string) (err error) {
			if err = delivery.Discard(ctx, pool, source); err == nil {
				terminal.Printf("%s: delivery discarded\n", source)
			}
			return err
		}),
	}
}
