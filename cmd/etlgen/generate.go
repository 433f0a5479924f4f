package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator"
	"github.com/etlgen/etlgen/generator/outdir"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newGenerateCommand(a *app) *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write the SQL for the metadata",
		Long: `Writes one file for each object, and deploy.sql, to the out folder. It needs no database.
The first run also writes the first migration. After that, a change to a stored table needs etlgen migrate.`,
		Example: `  etlgen generate
  etlgen generate --check    # in CI: exit 1 if out/ does not match the metadata`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			g, err := a.generator()
			if err != nil {
				return err
			}
			if check {
				return a.check(g)
			}
			result, err := g.Generate()
			if err == nil {
				a.printResult(result)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing; list the changed, missing and orphaned files")
	return cmd
}

func (a *app) check(g *generator.Generator) error {
	differences, err := g.Check()
	if err != nil {
		return err
	}
	if len(differences) == 0 {
		a.printResult(generator.Result{})
		return nil
	}
	for _, d := range differences {
		terminal.Printf("%-8s %s\n", d.State, filepath.Join(a.out, d.Path))
	}
	return errors.New(a.out + " does not match the metadata; run `etlgen generate`")
}

func (a *app) printResult(result generator.Result) {
	if result.Migration != "" {
		terminal.Printf("Wrote %s.\n", result.Migration)
	}
	if len(result.Files) == 0 {
		terminal.Printf("%s is up to date.\n", a.out)
		return
	}
	count := map[outdir.State]int{}
	for _, d := range result.Files {
		count[d.State]++
	}
	terminal.Printf("Generated %s: %d new, %d changed, %d removed.\n",
		a.out, count[outdir.Missing], count[outdir.Changed], count[outdir.Orphaned])
}
