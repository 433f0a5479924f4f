package generator

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/outdir"
)

// Migration holds the options of Migrate.
type Migration struct {
	Name          string // with Amend, an empty name keeps the old one
	Amend         bool   // replace the last migration
	AllowDataLoss bool
}

// Migrated is what Migrate has done.
type Migrated struct {
	Result
	Changes  []diff.Change // none for the first migration
	Warnings []string      // the user's SQL that names a renamed or dropped column
}

// Migrate records the change to the stored tables, if there is one, and generates.
func (g *Generator) Migrate(m Migration) (done Migrated, err error) {
	if rewritesAll := m.Amend && len(g.Chain.Links) == 1; !rewritesAll {
		if err := g.Chain.VerifyTemplates(g.templates); err != nil {
			return done, err
		}
	}
	replaced := ""
	if m.Amend {
		if len(g.Chain.Links) == 0 {
			return done, errors.New("there is no migration to amend; `etlgen generate` writes the first")
		}
		last, err := g.Chain.Pop()
		if err != nil {
			return done, err
		}
		m.Name, replaced = cmp.Or(m.Name, last.Name), last.Title()+".sql"
	}
	plan, err := g.Chain.Pending(g.Database.Tables)
	if err != nil {
		return done, err
	}
	if plan.Empty() && !m.Amend {
		done.Result, err = g.write(g.compare())
		return done, err
	}
	if len(g.Chain.Links) > 0 {
		done.Changes, done.Warnings = plan.Changes(), plan.Dependants(g.Project)
	}
	if !m.AllowDataLoss && slices.ContainsFunc(done.Changes, func(c diff.Change) bool { return c.Has(diff.DataLoss) }) {
		return done, fmt.Errorf("this migration deletes stored values:\n%s\nIf that is what you want, add --allow-data-loss",
			ListChanges(done.Changes))
	}
	if err := g.Chain.Append(m.Name, plan, g.templates); err != nil {
		return done, err
	}
	done.Result, err = g.save(replaced)
	return done, err
}

// save writes the last migration, in place of the script named replaced if there is one, and the out folder.
// It writes nothing until everything is rendered.
func (g *Generator) save(replaced string) (Result, error) {
	differences, err := g.compare()
	if err != nil {
		return Result{}, err
	}
	files, err := g.Chain.Files()
	if err := errors.Join(err, outdir.ProtectForeign(g.folders.Out, differences)); err != nil {
		return Result{}, err
	}
	folder := g.migrationFolder()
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
		return Result{}, err
	}
	return Result{filepath.Join(folder, files[0].Path), differences}, outdir.Apply(g.folders.Out, differences)
}

// ListChanges gives one indented line for each change, and a hint below those that lose data.
func ListChanges(changes []diff.Change) string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, "  "+change.String())
		if change.Hint != "" && change.Has(diff.DataLoss) {
			lines = append(lines, "    "+change.Hint)
		}
	}
	return strings.Join(lines, "\n")
}
