package main

import (
	"bytes"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/report"
	"github.com/etlgen/etlgen/internal/terminal"
)

type reportFlags struct {
	file       string
	days       int
	noDatabase bool
}

func newReportCommand(a *app) *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write an HTML page with what needs attention, the lineage and the data dictionary",
		Long: `Writes one self-contained HTML page. The lineage and the data dictionary come from the metadata.
Given a database, the page starts with what needs attention, the top errors with sample values, and rejection rates by day.`,
		Example: `  etlgen report --days 90
  etlgen report --no-database -o interface.html    # for a supplier: holds no data`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.writeReport(cmd.Context(), f) },
	}
	cmd.Flags().StringVarP(&f.file, "output", "o", "report.html", "the file to write")
	cmd.Flags().IntVar(&f.days, "days", 30, "how many days the rates and errors go back")
	cmd.Flags().BoolVar(&f.noDatabase, "no-database", false, "leave out all data, even if ETLGEN_DSN is set")
	return cmd
}

func (a *app) writeReport(ctx context.Context, f reportFlags) error {
	if f.days < 1 || f.days > 3660 {
		return usageError("--days must be from 1 to 3660")
	}
	project, err := a.project()
	if err != nil {
		return err
	}
	var quality *report.Quality
	content := "the lineage and the data dictionary"
	if a.connectionString() != "" && !f.noDatabase {
		pool, err := a.process(ctx)
		if err != nil {
			return err
		}
		if quality, err = report.ReadQuality(ctx, pool, project, f.days); err != nil {
			return err
		}
		content = "what needs attention, top errors, rejection rates, " + content
	}
	var page bytes.Buffer
	if err := report.Write(&page, project, quality); err != nil {
		return err
	}
	if err := os.WriteFile(f.file, page.Bytes(), 0o666); err != nil {
		return err
	}
	terminal.Printf("Wrote %s with %s.\n", f.file, content)
	return nil
}
