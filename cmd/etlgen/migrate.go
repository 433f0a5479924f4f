package main

import (
	"cmp"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator"
	"github.com/etlgen/etlgen/internal/terminal"
)

var migrationName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,79}$`)

func newMigrateCommand(a *app) *cobra.Command {
	var m generator.Migration
	cmd := &cobra.Command{
		Use:   "migrate NAME",
		Short: "Record a change to stored tables, and generate",
		Long: `Compares the tables in the metadata with those of the last migration, writes a script that
alters them in place to metadata/migrations, and then generates. It needs no database.`,
		Example: `  etlgen migrate add-customer-email
  etlgen migrate --amend                     # rewrite the last one, if it is not deployed yet
  etlgen migrate drop-fax --allow-data-loss`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			m.Name = cmp.Or(args...)
			if (m.Name != "" || !m.Amend) && !migrationName.MatchString(m.Name) {
				return usageError("name the migration with up to 80 letters (A to Z), digits, - and _, as in `etlgen migrate add-email`")
			}
			return a.migrate(m)
		},
	}
	cmd.Flags().BoolVar(&m.Amend, "amend", false, "rewrite the last migration; a database that has already applied it will refuse the deploy")
	cmd.Flags().BoolVar(&m.AllowDataLoss, "allow-data-loss", false, "allow changes that delete stored values")
	return cmd
}

func (a *app) migrate(m generator.Migration) error {
	g, err := a.generator()
	if err != nil {
		return err
	}
	done, err := g.Migrate(m)
	if err != nil {
		return err
	}
	if done.Migration == "" {
		terminal.Println("No stored table changes, so no migration is needed.")
	} else if len(done.Changes) > 0 {
		terminal.Println(generator.ListChanges(done.Changes))
	}
	for _, warning := range done.Warnings {
		terminal.Println("! " + warning)
	}
	a.printResult(done.Result)
	return nil
}
