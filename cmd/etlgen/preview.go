package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newPreviewCommand(a *app) *cobra.Command {
	var options delivery.Options
	var preview run.PreviewOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "preview SOURCE|SET [FILE...]",
		Short: "Show what a run would do with some files, and store nothing",
		Long: `Runs the deployed procedures on the files, or on the source's pending delivery, and rolls everything back.
It shows what a run would insert, change, delete and reject, and exits 1 if the run would refuse the delivery.`,
		Example: `  etlgen preview Customer customers.csv
  etlgen preview Customer --examples 100 --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && (options.Delta || !options.AsOf.IsZero()) {
				return usageError("--delta and --as-of need files; a pending delivery keeps the settings that it was ingested with")
			}
			if preview.Examples < 1 {
				return usageError("--examples must be at least 1")
			}
			set, shares, err := a.namedSet(args[0], args[1:], options)
			if err != nil {
				return err
			}
			ctx := cmd.Context()
			pool, err := a.process(ctx)
			if err != nil {
				return err
			}
			var p []run.Preview
			if len(args) == 1 {
				p, err = run.PreviewPending(ctx, pool, set, preview)
			} else {
				p, err = run.PreviewFiles(ctx, pool, shares, options, preview)
			}
			if err != nil {
				return err
			}
			return reportPreview(p, asJSON)
		},
	}
	addDeliveryFlags(cmd, &options)
	cmd.Flags().IntVar(&preview.Examples, "examples", 5, "how many rows to show of each kind")
	cmd.Flags().BoolVar(&preview.Accept, "accept", false, "show what a run with --accept would do")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func reportPreview(previews []run.Preview, asJSON bool) (err error) {
	for _, p := range previews {
		if asJSON {
			err = cmp.Or(err, printJSON(p))
		} else {
			err = cmp.Or(err, p.Write(terminal.Stdout()))
		}
	}
	if !asJSON {
		terminal.Println("Nothing was stored.")
	}
	if err == nil && slices.ContainsFunc(previews, func(p run.Preview) bool { return p.Job.Status == "refused" }) {
		return exitError{code: exitFailed}
	}
	return err
}
