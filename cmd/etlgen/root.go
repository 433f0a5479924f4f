package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
)

var commands = []func(*app) *cobra.Command{
	newDeployCommand, newDiffCommand, newDiscardCommand, newDriftCommand, newErrorsCommand, newGenerateCommand, newImportCommand,
	newInferCommand, newIngestCommand, newInitCommand, newMigrateCommand, newPreviewCommand, newReportCommand, newRetryCommand,
	newRunCommand, newSchemaCommand, newStatusCommand, newTemplatesCommand, newTestCommand, newUndoCommand, newVersionCommand,
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "etlgen",
		Short: "Generate, deploy, feed and watch an ETL process for SQL Server",
		Long: `etlgen turns TOML metadata into the T-SQL of a layered ETL process. A bad value never aborts a load
and never changes silently: its row is held back and logged.

Exit codes: 0 done, rejected rows included; 1 failed, refused, or a difference found;
2 wrong usage or metadata; 3 rows rejected or deletes held under --strict.`,
		Example: `  etlgen init shop && cd shop
  etlgen generate
  export ETLGEN_DSN='sqlserver://user:password@host?database=DWH'
  etlgen deploy
  etlgen run --inbox inbox
  etlgen errors`,
		Version:       release(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			a.started = err == nil
			a.chooseProject(cmd)
			return err
		},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.metadata, "metadata", "metadata", "folder of the TOML files")
	flags.StringVar(&a.out, "out", "out", "folder of the generated SQL")
	flags.StringVar(&a.templates, "templates", "", "folder of templates that replace built-in ones of the same name")
	flags.StringVar(&a.dsn, "dsn", "", "connection string (default $ETLGEN_DSN)")
	flags.Func("schema-prefix", "the `prefix` of the project to work on (default: the one in the metadata)", a.setPrefix)
	for _, folder := range []string{"metadata", "out", "templates"} {
		cobra.CheckErr(root.MarkPersistentFlagDirname(folder))
	}
	for _, command := range commands {
		cmd := command(a)
		if strings.HasSuffix(cmd.Use, "[TABLE...]") {
			cmd.ValidArgsFunction = a.completeTables
		}
		root.AddCommand(cmd)
	}
	return root
}

// completeTables completes table names in the shell. It prints nothing for invalid metadata.
func (a *app) completeTables(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if project, err := model.Load(os.DirFS(a.metadata), a.metadata); err == nil {
		for _, e := range project.Order {
			names = append(names, e.ID())
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
