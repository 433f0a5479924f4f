package main

import (
	"database/sql"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newIngestCommand(a *app) *cobra.Command {
	var options delivery.Options
	cmd := &cobra.Command{
		Use:   "ingest SOURCE|SET FILE...",
		Short: "Copy files into the database as one delivery",
		Long: "Copies files into the database as one delivery, which the next run processes.\n" +
			"It reads CSV, fixed-width, xlsx, Parquet, JSON and XML files, also inside .gz or .zip archives.",
		Example: `  etlgen ingest Customer customers.csv
  etlgen ingest OrderLine orders-1.json orders-2.json
  etlgen ingest Customer corrected.xlsx --delta`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, shares, err := a.namedSet(args[0], args[1:], options)
			if err != nil {
				return err
			}
			pool, err := a.process(cmd.Context())
			if err != nil {
				return err
			}
			results, err := delivery.Deliver(cmd.Context(), pool, shares, options, (*sql.Tx).Commit)
			if err != nil {
				return err
			}
			for _, result := range results {
				if result.IsRepeated {
					terminal.Printf("%s: this content was already appended, so it is skipped\n", result.Source)
					continue
				}
				terminal.Printf("%s: %s; `etlgen run` processes the delivery\n", result.Source, describeDelivery(result))
				if result.Faulty > 0 {
					terminal.Println("First unreadable:", result.FirstFault)
				}
			}
			return nil
		},
	}
	addDeliveryFlags(cmd, &options)
	return cmd
}

func describeDelivery(result delivery.Result) string {
	unit := "row"
	if result.Documents {
		unit = "document"
	}
	if result.Rows != 1 {
		unit += "s"
	}
	text := fmt.Sprintf("%d %s delivered", result.Rows, unit)
	if result.Faulty > 0 {
		text += fmt.Sprintf(", %d unreadable", result.Faulty)
	}
	return text
}
