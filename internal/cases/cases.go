// Package cases runs the test cases of a user's project, each in a scratch database.
package cases

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// Runner holds what all cases of a project share.
type Runner struct {
	DSN        string
	Metadata   string // the folder
	Project    *model.Project
	Modules    []schema.Module
	Script     string // deploy.sql
	Filegroups []tsql.Ident
	Update     bool     // write the expected files instead of comparing them
	Settings   []string // of variables, as NAME=VALUE; one without gets the scratch database's name
	Progress   io.Writer
}

// Result is the outcome of one case. It has passed if Failures is empty.
type Result struct {
	Case     model.TestCase
	Failures []string
	Updated  []string // the expected files that were written
	Duration time.Duration
}

// caseRun is the state of one running case.
type caseRun struct {
	*Runner
	*Result
	database *db.Scratch
	values   tsql.Values
}

// Run runs one case up to its first step that fails. An error means that no other case can run either.
func (r *Runner) Run(ctx context.Context, test model.TestCase) (result Result, err error) {
	result.Case = test
	ctx, started := db.WithPrefix(ctx, r.Project.Prefix), time.Now()
	database, err := db.CreateScratch(ctx, r.DSN, "")
	if err != nil {
		return result, err
	}
	defer func() {
		err = database.Drop(ctx)
		result.Duration = time.Since(started)
	}()
	t := caseRun{Runner: r, Result: &result, database: database}
	if err := t.setUp(ctx); err != nil {
		result.Failures = append(result.Failures, db.Message(err))
	}
	for i := 0; i < len(test.Steps) && result.Failures == nil; i++ {
		failures, err := t.step(ctx, test.Steps[i])
		if err != nil {
			failures = append(failures, db.Message(err))
		}
		for _, failure := range failures {
			result.Failures = append(result.Failures, fmt.Sprintf("step %d: %s", i+1, failure))
		}
	}
	return result, nil
}

// setUp creates the user's own tables, and deploys the project.
func (t *caseRun) setUp(ctx context.Context) error {
	deploy, values, err := script.SetVariables(t.Script, t.Settings, t.database.Name)
	if t.values = values; err != nil {
		return err
	}
	if err := t.confineProject(); err != nil {
		return err
	}
	if err := t.addFilegroups(ctx); err != nil {
		return err
	}
	if err := t.execute(ctx, t.Case.Setup); err != nil {
		return fmt.Errorf("setup: %w", err)
	}
	_, err = db.RunScript(ctx, t.database.DB, script.Batches(deploy))
	switch {
	case err == nil:
		return nil
	case len(t.Case.Setup) == 0:
		return fmt.Errorf("deploy: %w\nThe scratch database starts empty. If your SQL needs tables of your own, "+
			"create them in the setup file of a test case", err)
	}
	return fmt.Errorf("deploy: %w", err)
}

//go:embed add_filegroup.sql
var addFilegroup string

// addFilegroups gives the scratch database the filegroups that the migrations name, as a DBA has done for a real one.
func (t *caseRun) addFilegroups(ctx context.Context) error {
	for _, name := range t.Filegroups {
		if _, err := t.database.ExecContext(ctx, addFilegroup, string(name)); err != nil {
			return fmt.Errorf("cannot add the filegroup %s to the scratch database: %w", name, err)
		}
	}
	return nil
}
