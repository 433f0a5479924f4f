package cases

import (
	"context"
	"database/sql"
	"os"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
)

// step delivers, runs all tables, and lists what is not as expected.
func (t *caseRun) step(ctx context.Context, step model.TestStep) (failures []string, err error) {
	if err := t.execute(ctx, step.SQL); err != nil {
		return nil, err
	}
	refused, err := t.deliver(ctx, step)
	if err != nil {
		return nil, err
	}
	result, err := run.Execute(ctx, t.database.DB, nil, run.Options{AsOf: step.AsOf.Time, Accept: step.Accept})
	if err != nil {
		return nil, err
	}
	// The errors and rows of a table that did not run as planned would only hide the cause.
	if failures = compareStatus(step.Status, append(refused, result.Jobs...)); failures != nil {
		return failures, nil
	}
	logged, err := t.violations(ctx, result.Jobs)
	if err != nil {
		return nil, err
	}
	failures = compareErrors(step.Errors, logged)
	update := t.Update && failures == nil
	for _, expected := range step.Rows {
		if err := t.compareRows(ctx, expected, update); err != nil {
			failures = append(failures, db.Message(err))
		}
	}
	return failures, nil
}

// deliver ingests the step's files. A delivery that is not taken comes back as a refused job.
func (t *caseRun) deliver(ctx context.Context, step model.TestStep) (refused []run.Job, err error) {
	options := delivery.Options{Delta: step.Delta, AsOf: step.AsOf.Time, IsUTC: step.AsOf.HasOffset, Progress: t.Progress}
	for _, sent := range step.Deliveries {
		paths := slice.Map(sent.Files, t.path)
		for _, path := range paths {
			if _, err := os.Stat(path); err != nil {
				return nil, err
			}
		}
		shares, err := delivery.Split(sent.Set, sent.Source, paths, options)
		if err != nil {
			return nil, err
		}
		if _, err := delivery.Deliver(ctx, t.database.DB, shares, options, (*sql.Tx).Commit); err != nil {
			refused = append(refused, run.Job{Table: shares[0].Source.ID(), Status: "refused", Message: db.Message(err)})
		}
	}
	return refused, nil
}
