package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newDeployCommand(a *app) *cobra.Command {
	var variables []string
	cmd := &cobra.Command{
		Use:   "deploy",
		Short: "Run out/deploy.sql against the database",
		Long: `Runs out/deploy.sql unchanged, like sqlcmd -b -i out/deploy.sql. The script brings an empty database,
or any earlier version, up to date in one transaction, and is safe to repeat.
Set each variable of the project with --var, as you would with -v in sqlcmd.`,
		Example: `  etlgen deploy --dsn 'sqlserver://user:password@host?database=DWH'
  etlgen deploy --var ErpDb=ERP_TEST`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.deploy(cmd.Context(), variables) },
	}
	cmd.Flags().StringArrayVar(&variables, "var", nil, "NAME=VALUE: the value of one of the project's variables; repeat it for each")
	return cmd
}

func (a *app) deploy(ctx context.Context, variables []string) error {
	path := filepath.Join(a.out, script.DeployFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return usageError("there is no %s; write it with `etlgen generate`", path)
	} else if err != nil {
		return err
	}
	text := script.Clean(string(content))
	if a.schemaPrefix != nil {
		if err := a.verifyPrefix(script.PrefixOf(text), path); err != nil {
			return err
		}
	}
	withValues, _, err := script.SetVariables(text, variables, "")
	if err != nil {
		return exitError{exitUsage, err}
	}
	pool, err := a.connect(ctx)
	if err != nil {
		return err
	}
	summary, err := db.RunScriptWithProgress(ctx, pool, script.Batches(withValues), terminal.Stdout())
	if err != nil {
		return err
	}
	if summary == "" {
		return fmt.Errorf("%s ends before its last batch and has changed nothing; write it again with `etlgen generate`", path)
	}
	if a.isOutdated(text) {
		terminal.Printf("%s does not match the current metadata. To deploy your latest changes, run `etlgen generate` first.\n", path)
	}
	return nil
}

// isOutdated reports whether the metadata generates a different script from the deployed one. Without valid metadata it is false.
func (a *app) isOutdated(deployed string) bool {
	project, err := model.Load(os.DirFS(a.metadata), a.metadata)
	if err != nil {
		return false
	}
	g, err := a.generatorOf(project)
	if err != nil {
		return false
	}
	text, err := g.DeployScript()
	return err == nil && text != deployed
}
