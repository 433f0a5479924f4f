// Package generator is the workflow from a project's metadata to its SQL: generate, check and migrate.
package generator

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/migration"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/outdir"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// Folders says where a project's files are.
type Folders struct {
	Metadata string // holds the migrations
	Out      string
}

// Generator holds a project, the database that it asks for, and the migrations that have been recorded.
type Generator struct {
	Project  *model.Project
	Database *schema.Database
	Chain    *migration.Chain

	folders   Folders
	templates *templates.Set
}

// Open builds a project's database and reads its migrations. The templates must have the project's prefix.
func Open(project *model.Project, set *templates.Set, folders Folders) (*Generator, error) {
	database, err := build.Database(project, set)
	if err != nil {
		return nil, err
	}
	chain, err := migration.Read(os.DirFS(folders.Metadata), folders.Metadata)
	if err != nil {
		return nil, err
	}
	return &Generator{project, database, chain, folders, set}, chain.VerifyPrefix(project.Prefix)
}

// Result is what Generate or Migrate has written.
type Result struct {
	Migration string // the path of the new script, if there is one
	Files     []outdir.Difference
}

// Generate writes the out folder, and the first migration if there is none. It refuses a change that needs another.
func (g *Generator) Generate() (Result, error) {
	if len(g.Chain.Links) == 0 {
		migrated, err := g.Migrate(Migration{Name: "initial"})
		return migrated.Result, err
	}
	return g.write(g.Check())
}

// write applies the result of a comparison to the out folder, unless the comparison failed.
func (g *Generator) write(differences []outdir.Difference, err error) (Result, error) {
	if err != nil {
		return Result{}, err
	}
	return Result{Files: differences}, outdir.Apply(g.folders.Out, differences)
}

// Check lists the files that Generate would write or remove. It fails unless the migrations lead to the project's tables.
func (g *Generator) Check() ([]outdir.Difference, error) {
	if len(g.Chain.Links) == 0 {
		return nil, fmt.Errorf("%s is missing; write it with `etlgen generate`", g.migrationFolder())
	}
	if err := g.Chain.VerifyTemplates(g.templates); err != nil {
		return nil, err
	}
	plan, err := g.Chain.Pending(g.Database.Tables)
	if err != nil {
		return nil, err
	}
	if !plan.Empty() {
		return nil, errors.New("stored tables change:\n" + ListChanges(plan.Changes()) + "\nRecord this with `etlgen migrate NAME`, " +
			"or with `etlgen migrate --amend` if " + g.Chain.Links[len(g.Chain.Links)-1].Title() + " is not deployed anywhere")
	}
	return g.compare()
}

// DeployScript is the text of deploy.sql.
func (g *Generator) DeployScript() (string, error) {
	return script.Deploy(g.templates, g.Database, g.Chain.Migrations())
}

func (g *Generator) compare() ([]outdir.Difference, error) {
	files, err := script.Files(g.templates, g.Database, g.Chain.Migrations())
	if err != nil {
		return nil, err
	}
	return outdir.Compare(g.folders.Out, files)
}

func (g *Generator) migrationFolder() string {
	return filepath.Join(g.folders.Metadata, migration.Folder)
}

// TrialScript is the deploy script for the metadata as it is now: the recorded migrations, and then the changes that no
// migration records yet. It writes no file. Do not call Generate or Migrate afterwards.
func (g *Generator) TrialScript() (string, error) {
	plan, err := g.Chain.Pending(g.Database.Tables)
	if err == nil && !plan.Empty() {
		err = g.Chain.Append("unrecorded", plan, g.templates)
	}
	if err != nil {
		return "", err
	}
	return g.DeployScript()
}

// Filegroups lists the filegroups that a new database needs. They are read from the migrations, because an early one may
// name a filegroup that the metadata no longer has.
func (g *Generator) Filegroups() (names []tsql.Ident) {
	for _, m := range g.Chain.Migrations() {
		code := tsql.Code(m.SQL)
		for i := 1; i+1 < len(code); i++ {
			name := tsql.Ident(code[i].Name())
			if code[i-1].Is("ON") && code[i].Kind == tsql.Quoted && code[i+1].Is(";") && name != schema.DefaultFilegroup {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
