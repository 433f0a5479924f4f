package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// limitSkipUnchanged turns the setting off where skipping could change the result. That is an error if the table sets it itself.
func (l *loader) limitSkipUnchanged(t *Table, at place) {
	if !t.SkipUnchanged {
		return
	}
	obstacle := skipObstacle(t)
	if obstacle != "" && at.isSet() {
		l.errorf(at, "%s; remove one of the two", obstacle)
	}
	// A check that may select a skipped row tomorrow is run on the history, which has only the typed values.
	needsStaging := func(c Check) bool {
		return slices.ContainsFunc(tsql.Paths(c.Where), isTechnical) || usersql.IsVolatile(c.Where) && readsStaging(t, c.Where)
	}
	t.SkipUnchanged = obstacle == "" && !slices.ContainsFunc(t.Checks, needsStaging)
}

// stageAllFor turns the default off if some SQL reads one of the tables that would hold only the changed rows.
func (t *Table) stageAllFor(read tsql.Path) {
	if indexFold([]string{t.Typed().Plain(), t.Hashes().Plain()}, read.Plain()) >= 0 && !t.at.key("skip_unchanged").isSet() {
		t.SkipUnchanged = false
	}
}

// skipObstacle explains why a row's result depends on more than its text. It is empty if there is no such reason.
func skipObstacle(t *Table) string {
	if slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Resolve != nil }) {
		return "a column has a lookup or resolve, so an unchanged row can give a different result"
	}
	if usersql.IsVolatile(t.Filter) || slices.ContainsFunc(tsql.Paths(t.Filter), isTechnical) {
		return "the filter reads more than the row's own values, so an unchanged row can give a different result"
	}
	if slices.ContainsFunc(t.Columns, func(c *Column) bool { return usersql.IsVolatile(c.Prepare) }) {
		return "a prepare reads more than the row's own values, so an unchanged row can give a different result"
	}
	if !t.HasKey() {
		return "the table has no key, so a row that equals a stored one may still be new"
	}
	if t.Changes != nil {
		return "the table has changes, so a row that equals the live one may revert an earlier change"
	}
	return ""
}

func isTechnical(name tsql.Path) bool { return strings.HasPrefix(string(name[len(name)-1]), "_") }

// readsStaging reports whether a predicate names the table of typed rows, or a column that only that table has.
func readsStaging(t *Table, sql tsql.SQL) bool {
	return slices.ContainsFunc(tsql.Paths(sql), func(name tsql.Path) bool {
		return strings.HasSuffix(strings.ToUpper(name.Plain()), DeliveredSuffix) ||
			len(name) > 1 && strings.EqualFold(string(name[0]), string(t.Typed().Schema))
	})
}
