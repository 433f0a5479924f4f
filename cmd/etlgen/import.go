package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/takeover"
	"github.com/etlgen/etlgen/internal/terminal"
	"github.com/etlgen/etlgen/templates"
)

func newImportCommand(a *app) *cobra.Command {
	var table string
	var history takeover.History
	cmd := &cobra.Command{
		Use:   "import SOURCE",
		Short: "Take over a history that another tool has kept",
		Long: `Fills the empty history of a source from a table with one row for each version, such as a dbt snapshot or an SSIS dimension.
The table must have the source's columns under their names. The next delivery continues the history, and undo takes it back.`,
		Example: "  etlgen import Customer --table snap.Customer --from dbt_valid_from --till dbt_valid_to",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			source := project.Source(args[0])
			if source == nil {
				return usageError("the metadata has no source %s", args[0])
			}
			if history.Table, err = tsql.ParsePath(table); err != nil {
				return usageError("--table: %v", err)
			}
			set, err := templates.Load(a.templates, project.Prefix)
			if err != nil {
				return err
			}
			pool, err := a.process(cmd.Context())
			if err != nil {
				return err
			}
			n, err := takeover.Import(cmd.Context(), pool, set, source, history)
			if err != nil {
				return fmt.Errorf("nothing was imported into %s: %s", source.ID(), db.Message(err))
			}
			terminal.Println(fmt.Sprintf("%s: read %d rows and rejected %d. Imported %d keys, %d changes and %d deletes.",
				terminal.Printable(source.ID()), n.Read, n.Rejected, n.Keys, n.Changes, n.Deletes))
			return nil
		},
	}
	cmd.Flags().StringVar(&table, "table", "", "the table or view that holds the history")
	cmd.Flags().StringVar(&history.From, "from", "", "its column for the start of a version, in UTC")
	cmd.Flags().StringVar(&history.Till, "till", "", "its column for the end of a version")
	for _, name := range []string{"table", "from", "till"} {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	return cmd
}
