package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/migration"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/outdir"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/templates"
)

func init() { commands = append(commands, newGenerateCommand) }

func newGenerateCommand(a *app) *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write the SQL for the metadata",
		Long: `Writes one file for each object, and deploy.sql, to the out folder. It needs no database.
The first run also writes the first migration. After that, a change to a stored table needs etlgen migrate.`,
		Example: `  etlgen generate
  etlgen generate --check    # in CI: exit 1 if out/ is not what the metadata gives`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			w, err := a.workspace()
			if err != nil {
				return err
			}
			if check {
				return w.check()
			}
			return w.generate()
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing; name the changed, missing and orphaned files")
	return cmd
}

// workspace is a project, the database it asks for and its migrations.
type workspace struct {
	*app
	migration.Writer
	Project  *model.Project
	database *schema.Database
	chain    *migration.Chain
}

func (a *app) workspace() (*workspace, error) {
	project, err := a.project()
	if err != nil {
		return nil, err
	}
	return a.workspaceOf(project)
}

func (a *app) workspaceOf(project *model.Project) (*workspace, error) {
	set, err := templates.Load(a.templates)
	if err != nil {
		return nil, exitError{exitUsage, err}
	}
	w := &workspace{app: a, Writer: migration.Writer{Templates: set}, Project: project}
	if w.database, err = build.Database(project, set); err != nil {
		return nil, err
	}
	w.chain, err = migration.Read(os.DirFS(a.metadata), a.metadata)
	return w, err
}

// requireRecorded fails unless the migrations lead to the tables that the metadata asks for.
func (w *workspace) requireRecorded() error {
	if len(w.chain.Links) == 0 {
		return fmt.Errorf("%s is missing; write it with `etlgen generate`", filepath.Join(w.metadata, migration.Folder))
	}
	if err := w.chain.VerifyTemplates(w.Templates); err != nil {
		return err
	}
	plan, err := w.chain.Pending(w.database.Tables)
	if err != nil || plan.Empty() {
		return err
	}
	return fmt.Errorf("stored tables change:\n%s\nRecord this with `etlgen migrate NAME`, or with `etlgen migrate --amend` if %s is not deployed anywhere",
		listChanges(plan.Changes()), w.chain.Links[len(w.chain.Links)-1].Title())
}

func listChanges(changes []diff.Change) string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, "  "+change.String())
		if change.Hint != "" && change.Has(diff.DataLoss) {
			lines = append(lines, "    "+change.Hint)
		}
	}
	return strings.Join(lines, "\n")
}

func (w *workspace) differences() ([]outdir.Difference, error) {
	files, err := script.Files(w.Templates, w.database, w.chain.Migrations())
	if err != nil {
		return nil, err
	}
	return outdir.Compare(w.out, files)
}

func (w *workspace) check() error {
	if err := w.requireRecorded(); err != nil {
		return err
	}
	differences, err := w.differences()
	if err != nil {
		return err
	}
	if len(differences) == 0 {
		fmt.Printf("%s is up to date.\n", w.out)
		return nil
	}
	for _, d := range differences {
		fmt.Printf("%-8s %s\n", d.State, filepath.Join(w.out, d.Path))
	}
	return errors.New(w.out + " is not what the metadata gives; run `etlgen generate`")
}

func (w *workspace) generate() error {
	if len(w.chain.Links) == 0 {
		plan, err := w.chain.Pending(w.database.Tables)
		if err != nil {
			return err
		}
		return w.record("initial", plan, "")
	}
	if err := w.requireRecorded(); err != nil {
		return err
	}
	differences, err := w.differences()
	if err != nil {
		return err
	}
	return w.write(differences)
}

// record appends a migration, in place of the script named replaced if there is one, and generates.
// It writes nothing until everything is rendered.
func (w *workspace) record(name string, plan *diff.Plan, replaced string) error {
	if err := w.chain.Append(name, plan, w.Writer); err != nil {
		return err
	}
	differences, err := w.differences()
	if err != nil {
		return err
	}
	files, err := w.chain.Files()
	folder := filepath.Join(w.metadata, migration.Folder)
	if err := errors.Join(err, outdir.Refusal(w.out, differences)); err != nil {
		return err
	}
	if replaced == "" {
		err = os.MkdirAll(folder, 0o777)
	} else {
		err = os.Remove(filepath.Join(folder, replaced))
	}
	for _, file := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, file.Path), []byte(file.Text), 0o666)
		}
	}
	if err != nil {
		return err
	}
	fmt.Printf("Wrote %s.\n", filepath.Join(folder, files[0].Path))
	return w.write(differences)
}

func (w *workspace) write(differences []outdir.Difference) error {
	if err := outdir.Apply(w.out, differences); err != nil {
		return err
	}
	count := map[outdir.State]int{}
	for _, d := range differences {
		count[d.State]++
	}
	if len(differences) == 0 {
		fmt.Printf("%s is up to date.\n", w.out)
	} else {
		fmt.Printf("Generated %s: %d new, %d changed, %d removed.\n", w.out, count[outdir.Missing], count[outdir.Changed], count[outdir.Orphaned])
	}
	return nil
}
