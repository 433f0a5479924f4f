package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/drift"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newDriftCommand(a *app) *cobra.Command {
	var exact bool
	cmd := &cobra.Command{
		Use:   "drift",
		Short: "Compare a live database with the metadata",
		Long: `Compares tables, columns, indexes, the text of procedures, views and functions, and the applied migrations
with the metadata. It changes nothing, lists each difference, and exits 1 if there is one.
Indexes and objects of your own are listed as notes.`,
		Example: `  etlgen drift --dsn 'sqlserver://user:password@host?database=DWH'`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			g, err := a.generator()
			if err != nil {
				return err
			}
			pool, err := a.connect(cmd.Context())
			if err != nil {
				return err
			}
			findings, err := drift.Compare(cmd.Context(), pool, g.Database, g.Chain.Migrations())
			if err != nil {
				return err
			}
			return printDrift(findings, exact)
		},
	}
	cmd.Flags().BoolVar(&exact, "exact", false, "count indexes and objects of your own as differences too")
	return cmd
}

func printDrift(findings []drift.Finding, exact bool) error {
	differences := 0
	for _, f := range findings {
		if f.Addition && !exact {
			terminal.Printf("note: ")
		} else {
			differences++
		}
		terminal.Printf("%s: %s\n", f.Object, f.Text)
	}
	if differences > 0 {
		return fmt.Errorf("differences from the metadata: %d", differences)
	}
	terminal.Println("The database matches the metadata.")
	return nil
}
