package cases

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/errorlog"
	"github.com/etlgen/etlgen/internal/run"
)

// compareStatus ignores skipped tables: the table that they depend on is either expected to fail, or is reported.
func compareStatus(expected map[string]string, jobs []run.Job) (failures []string) {
	missing := maps.Clone(expected)
	for _, job := range jobs {
		if job.Succeeded() || job.Status == "skipped" {
			continue
		}
		delete(missing, job.Table)
		if job.Status != expected[job.Table] {
			failures = append(failures, fmt.Sprintf("%s has the status %s: %s", job.Table, job.Status, job.Message))
		}
	}
	for _, table := range slices.Sorted(maps.Keys(missing)) {
		failures = append(failures, fmt.Sprintf("%s was expected to have the status %s, but does not", table, missing[table]))
	}
	return failures
}

// violations reads what the jobs have logged, except where the status says all: for an assertion, and for a late delivery.
func (t *caseRun) violations(ctx context.Context, jobs []run.Job) ([]errorlog.Violation, error) {
	log, err := errorlog.Open(ctx, t.database.DB, errorlog.Selection{All: true})
	if err != nil {
		return nil, err
	}
	all, _, err := log.Violations(ctx, 0)
	return slices.DeleteFunc(all, func(v errorlog.Violation) bool {
		return !slices.ContainsFunc(jobs, func(job run.Job) bool { return job.ID == v.Job && !job.IsLate && !run.IsAssertion(job.Table) })
	}), err
}

// compareErrors requires each expected count exactly, and no other error. Warnings count only where they are expected.
func compareErrors(expected []model.ExpectedError, logged []errorlog.Violation) (failures []string) {
	unexpected := slice.Filter(logged, func(v errorlog.Violation) bool { return v.Severity != string(model.Warning) })
	for _, e := range expected {
		matches := func(v errorlog.Violation) bool {
			return v.Table == e.Table && strings.EqualFold(v.Rule, e.Rule) && (e.Column == "" || strings.EqualFold(v.Column, e.Column))
		}
		unexpected = slices.DeleteFunc(unexpected, matches)
		if found := slice.Filter(logged, matches); len(found) != e.Count {
			rule := strings.TrimSuffix(e.Rule+" in "+e.Column, " in ")
			failures = append(failures,
				fmt.Sprintf("%s, %s: expected %d, logged %d%s", e.Table, rule, e.Count, len(found), listViolations(found)))
		}
	}
	if len(unexpected) > 0 {
		failures = append(failures, "errors were logged that the step does not list:"+listViolations(unexpected))
	}
	return failures
}

func listViolations(violations []errorlog.Violation) string {
	lines := make([]string, len(violations))
	for i, v := range violations {
		value := "NULL"
		if v.Value != nil {
			value = fmt.Sprintf("%.100q", *v.Value)
		}
		lines[i] = fmt.Sprintf("table = %q, rule = %q, column = %q: key %s, value %s. %s", v.Table, v.Rule, v.Column, v.Key, value, v.Message)
	}
	return list(lines)
}
