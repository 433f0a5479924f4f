package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/terminal"
)

type runFlags struct {
	run.Options
	json, strict bool
}

func newRunCommand(a *app) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [TABLE...]",
		Short: "Run tables: type, check, historize and load their pending deliveries",
		Long: `Runs the named tables, or all, in the order of their dependencies. A table that fails or is refused
stops only the tables that depend on it. Rejected rows are not a failure, except with --strict.`,
		Example: `  etlgen run
  etlgen run --inbox /data/inbox --parallel 4
  etlgen run source.Customer --as-of 2024-02-18 --accept`,
		RunE: func(cmd *cobra.Command, names []string) error { return a.run(cmd.Context(), names, f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Inbox, "inbox", "", "first ingest the new files in this folder that match the files setting of a source")
	flags.Func("as-of", "the `time` of deliveries without a date, in ISO 8601; UTC unless it has an offset (default now)", setTime(&f.AsOf))
	flags.BoolVar(&f.Replay, "replay", false, "insert late files of the inbox: undo the later deliveries, then load all in order")
	flags.BoolVar(&f.Reload, "reload", false, "copy table sources in full, ignoring watermarks, and write all live rows of targets again")
	flags.IntVar(&f.Parallel, "parallel", 1, "how many independent tables run at the same time")
	f.addShared(cmd)
	return cmd
}

// addShared adds the flags of every command that runs tables.
func (f *runFlags) addShared(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Accept, "accept", false, "pass what the guards have refused or held back before; with table names, one delivery of each")
	flags.BoolVar(&f.json, "json", false, "print the jobs as JSON")
	flags.BoolVar(&f.strict, "strict", false, "exit 3 when rows were rejected or deletes held back")
}

func (a *app) run(ctx context.Context, names []string, f runFlags) (err error) {
	if f.Parallel < 1 {
		return usageError("--parallel must be at least 1")
	}
	if f.Replay && f.Inbox == "" {
		return usageError("--replay needs --inbox, from which it loads the later files again")
	}
	if f.Progress = os.Stderr; f.Inbox != "" {
		if f.Project, err = a.project(); err != nil {
			return err
		}
	}
	pool, err := a.process(ctx)
	if err != nil {
		return err
	}
	if f.Retry {
		names = preferTables(ctx, pool, names)
	}
	f.OnlyRefused = len(names) == 0
	result, err := run.Execute(ctx, pool, names, f.Options)
	if err != nil {
		return err
	}
	return reportRun(result, f)
}

func reportRun(result run.Result, f runFlags) (err error) {
	if f.json {
		err = printJSON(result)
	} else {
		err = result.WriteSummary(terminal.Stdout())
	}
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(result.Jobs, func(j run.Job) bool { return !j.Succeeded() }):
		return exitError{code: exitFailed}
	case f.strict && slices.ContainsFunc(result.Jobs, run.Job.HeldBack):
		return exitError{code: exitStrict}
	}
	return nil
}
