package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/diff"
)

func init() { commands = append(commands, newMigrateCommand) }

var migrationName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,79}$`)

func newMigrateCommand(a *app) *cobra.Command {
	var amend, allowDataLoss bool
	cmd := &cobra.Command{
		Use:   "migrate NAME",
		Short: "Record a change to stored tables, and generate",
		Long: `Compares the tables that the metadata asks for with those of the last migration, writes a script that
alters them in place to metadata/migrations, and generates. It needs no database.`,
		Example: `  etlgen migrate add-customer-email
  etlgen migrate --amend                     # rewrite the last one, if it is not deployed yet
  etlgen migrate drop-fax --allow-data-loss`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			name := cmp.Or(args...)
			if (name != "" || !amend) && !migrationName.MatchString(name) {
				return usageError("name the migration with up to 80 letters (A to Z), digits, - and _, as in `etlgen migrate add-email`")
			}
			w, err := a.workspace()
			if err != nil {
				return err
			}
			return w.migrate(name, amend, allowDataLoss)
		},
	}
	cmd.Flags().BoolVar(&amend, "amend", false, "rewrite the last migration; a database that has been through it will refuse the deploy")
	cmd.Flags().BoolVar(&allowDataLoss, "allow-data-loss", false, "consent to changes that delete stored values")
	return cmd
}

func (w *workspace) migrate(name string, amend, allowDataLoss bool) error {
	replaced := ""
	if rewritesAll := amend && len(w.chain.Links) == 1; !rewritesAll {
		if err := w.chain.VerifyTemplates(w.Templates); err != nil {
			return err
		}
	}
	if amend {
		if len(w.chain.Links) == 0 {
			return errors.New("there is no migration to amend; `etlgen generate` writes the first")
		}
		last, err := w.chain.Pop()
		if err != nil {
			return err
		}
		name, replaced = cmp.Or(name, last.Name), last.Title()+".sql"
	}
	plan, err := w.chain.Pending(w.database.Tables)
	if err != nil {
		return err
	}
	if plan.Empty() && !amend {
		fmt.Println("No stored table changes, so no migration is needed.")
		return w.generate()
	}
	changes := plan.Changes()
	if !allowDataLoss && slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Has(diff.DataLoss) }) {
		return fmt.Errorf("this migration deletes stored values:\n%s\nIf that is what you want, add --allow-data-loss", listChanges(changes))
	}
	if len(w.chain.Links) > 0 && !plan.Empty() {
		fmt.Println(listChanges(changes))
	}
	for _, warning := range plan.Dependants(w.Project) {
		fmt.Println("! " + warning)
	}
	return w.record(name, plan, replaced)
}
