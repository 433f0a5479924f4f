package run

import (
	"context"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// IsAssertion tells the name of an assertion from that of a table.
func IsAssertion(name string) bool { return strings.HasPrefix(name, string(model.AssertionKind)+".") }

func (t Table) isAssertion() bool { return IsAssertion(t.Name) }

// runAssertions ends the last run of a command with the assertions that were named, or that read a table which was.
func (r *runner) runAssertions(ctx context.Context, assertions, named []Table) error {
	for _, a := range assertions {
		if !slices.ContainsFunc(named, func(t Table) bool { return t.Set == a.Set || slices.Contains(a.DependsOn, t.Set) }) {
			continue
		}
		if err := r.runJob(ctx, a, false, false); err != nil {
			return err
		}
		jobs, err := r.jobsOf(ctx, a)
		if r.result.Jobs = append(r.result.Jobs, jobs...); err != nil {
			return err
		}
	}
	return nil
}
