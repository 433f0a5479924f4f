package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/cases"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/terminal"
)

type testFlags struct {
	update    bool
	junit     string
	variables []string
}

func newTestCommand(a *app) *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [NAME...]",
		Short: "Run the project's test cases, each in a scratch database",
		Long: `Runs the named [test.NAME] cases, or all. Each gets a new database on the server of the connection string,
which is dropped afterwards. The database that the connection string names is never touched.
A project without cases is only deployed, which makes the server check every name in your SQL.`,
		Example: `  etlgen test
  etlgen test LateCustomer --update    # writes the expected CSV files
  etlgen test --junit results.xml`,
		RunE: func(cmd *cobra.Command, names []string) error { return a.test(cmd.Context(), names, f) },
	}
	cmd.Flags().BoolVar(&f.update, "update", false, "write the expected CSV files from what the database holds")
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write the results to this file, as JUnit XML")
	cmd.Flags().StringArrayVar(&f.variables, "var", nil, "NAME=VALUE: the value of a variable (default: the scratch database's name)")
	return cmd
}

func (a *app) test(ctx context.Context, names []string, f testFlags) error {
	g, err := a.generator()
	if err != nil {
		return err
	}
	tests, err := chooseTests(g.Project, names)
	if err != nil {
		return err
	}
	if a.connectionString() == "" {
		return usageError("name a server with --dsn or ETLGEN_DSN, as in sqlserver://USER@HOST, with :PASSWORD after the user")
	}
	runner := cases.Runner{
		DSN: a.connectionString(), Metadata: a.metadata, Project: g.Project, Modules: g.Database.Modules,
		Settings: f.variables, Update: f.update, Progress: os.Stderr,
	}
	if runner.Script, err = g.TrialScript(); err != nil {
		return err
	}
	if _, _, err := script.SetVariables(runner.Script, f.variables, "scratch"); err != nil {
		return exitError{exitUsage, err}
	}
	runner.Filegroups = g.Filegroups()
	var results []cases.Result
	for _, test := range tests {
		result, err := runner.Run(ctx, test)
		switch {
		case err != nil && ctx.Err() != nil:
			fmt.Fprintln(terminal.Stderr(), "etlgen:", db.Message(err)) // main says only that the command was cancelled
			return exitError{code: exitFailed}
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		}
		terminal.Println(result)
		results = append(results, result)
	}
	return reportTests(results, f.junit)
}

func reportTests(results []cases.Result, junit string) error {
	failed := cases.CountFailed(results)
	terminal.Printf("%d passed, %d failed.\n", len(results)-failed, failed)
	if junit != "" {
		if err := cases.WriteJUnit(junit, results); err != nil {
			return err
		}
	}
	if failed > 0 {
		return exitError{code: exitFailed}
	}
	return nil
}

// chooseTests finds the named cases, or all. A project without any gets one that only deploys.
func chooseTests(project *model.Project, names []string) (chosen []model.TestCase, err error) {
	for _, name := range names {
		test, err := project.FindTest(name)
		if err != nil {
			return nil, exitError{exitUsage, err}
		}
		chosen = append(chosen, test)
	}
	switch {
	case chosen != nil:
		return chosen, nil
	case project.Tests != nil:
		return project.Tests, nil
	}
	return []model.TestCase{{Name: "deploy"}}, nil
}
