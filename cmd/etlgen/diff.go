package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/migration"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/gitref"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newDiffCommand(a *app) *cobra.Command {
	var format string
	var failOn []string
	cmd := &cobra.Command{
		Use:   "diff REF",
		Short: "List the changes and their hazards against a git ref or a folder",
		Long: `Compares the metadata with that of a git ref or of another folder: tables, columns, rules and mappings,
with the hazards of what the migrations do to stored tables. It needs no database.
It exits 1 only for a hazard named by --fail-on, or for a change that cannot be migrated.`,
		Example: `  etlgen diff HEAD
  etlgen diff origin/main --format markdown --fail-on data-loss`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if reportFormats[format] == nil {
				return usageError("--format takes text, markdown or json, not %q", format)
			}
			for _, name := range failOn {
				if !slices.Contains(diff.Hazards, diff.Hazard(name)) {
					return usageError("--fail-on takes some of %s, not %q", diff.Hazards, name)
				}
			}
			return a.diff(cmd.Context(), args[0], format, failOn)
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text, markdown or json")
	cmd.Flags().StringSliceVar(&failOn, "fail-on", nil, fmt.Sprintf("exit 1 if a change has one of these hazards: %s", diff.Hazards))
	return cmd
}

var reportFormats = map[string]func(*diff.Report) error{
	"text":     func(r *diff.Report) error { _, err := fmt.Fprint(terminal.Stdout(), r.Text()); return err },
	"markdown": func(r *diff.Report) error { _, err := fmt.Fprint(terminal.Stdout(), r.Markdown()); return err },
	"json":     printJSON[*diff.Report],
}

func (a *app) diff(ctx context.Context, ref, format string, failOn []string) error {
	collectLessOften()
	project, err := a.project()
	if err != nil {
		return err
	}
	chain, err := migration.Read(os.DirFS(a.metadata), a.metadata)
	if err != nil {
		return err
	}
	base, baseChain, err := a.base(ctx, ref)
	if err != nil {
		return err
	}
	report, err := chain.Review(baseChain, base, project)
	if err != nil {
		return err
	}
	if err := reportFormats[format](report); err != nil {
		return err
	}
	if report.Impossible {
		return errors.New("this change cannot be migrated")
	}
	for _, hazard := range report.Hazards {
		if slices.Contains(failOn, string(hazard)) {
			return fmt.Errorf("a change has the hazard %s", hazard)
		}
	}
	return nil
}

// base loads the metadata to compare with: a metadata folder, a project folder that has one, or a git ref.
func (a *app) base(ctx context.Context, ref string) (*model.Project, *migration.Chain, error) {
	var folder fs.FS
	var err error
	display := ref
	switch nested := filepath.Join(ref, filepath.Base(a.metadata)); {
	case isFolder(nested):
		folder, display = os.DirFS(nested), nested
	case isFolder(ref):
		folder = os.DirFS(ref)
	default:
		folder, err = gitref.Folder(ctx, a.metadata, ref)
		display = ref + ":" + a.metadata
	}
	if errors.Is(err, fs.ErrNotExist) {
		return &model.Project{}, &migration.Chain{}, nil
	} else if err != nil {
		return nil, nil, usageError("%s is not a folder, and %w", ref, err)
	}
	project, err := model.Load(folder, display)
	if err != nil {
		return nil, nil, usageError("the metadata of %s is not valid:\n%s", ref, err.Error())
	}
	chain, err := migration.Read(folder, display)
	return project, chain, err
}
