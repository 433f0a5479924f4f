package model

import (
	"path"
	"slices"
	"strings"
)

const testKind Kind = "test"

// addTest resolves a test case. Its files are opened only by `etlgen test`, so a missing one stops no other command.
func (l *loader) addTest(name string, spec *testSpec, at place) {
	test := TestCase{Name: name, File: at.file.name, Setup: l.testFiles(spec.Setup, at.key("setup"))}
	for i, step := range spec.Steps {
		test.Steps = append(test.Steps, l.testStep(step, at.key("steps").index(i)))
	}
	l.project.Tests = append(l.project.Tests, test)
}

func (l *loader) testStep(spec stepSpec, at place) TestStep {
	step := TestStep{SQL: l.testFiles(spec.SQL, at.key("sql")), Delta: spec.Delta, Accept: spec.Accept, Status: map[string]string{}}
	var err error
	step.AsOf, err = ParseTime(string(spec.AsOf))
	l.check(err, at.key("as_of"))
	for name, files := range sorted(spec.Deliver) {
		here := at.key("deliver").key(name)
		switch set, named, err := l.project.FindSet(name); {
		case err != nil:
			l.check(err, here)
		case set.Members[0].Format.IsPulled():
			l.errorf(here, `%s takes no files; fill its table with sql = "FILE.sql"`, set.ID)
		case len(files) == 0:
			l.errorf(here, "name at least one file")
		default:
			step.Deliveries = append(step.Deliveries, TestDelivery{set, named, l.testFiles(files, here)})
		}
	}
	for name, status := range sorted(spec.Status) {
		if e := l.findEntity(name, at.key("status").key(name), SourceKind, TargetKind, AssertionKind); e != nil {
			step.Status[e.ID()] = status
		}
	}
	for i, e := range spec.Errors {
		if here := at.key("errors").index(i); e.Table != "" {
			step.Errors = append(step.Errors, l.expectedError(e, here))
		} else if here.key("table").isSet() {
			l.errorf(here.key("table"), "name a source or target")
		}
	}
	for name, file := range sorted(spec.Expect) {
		here := at.key("expect").key(name)
		table := l.parsePath(name, here)
		if len(table) > 2 {
			l.errorf(here, "name a table or view of the test's own database, as schema.name")
		}
		step.Rows = append(step.Rows, ExpectedRows{table, l.testFiles(texts{file}, here)[0]})
	}
	return step
}

func (l *loader) expectedError(spec errorSpec, at place) ExpectedError {
	expected := ExpectedError{Rule: spec.Rule, Column: spec.Column, Count: or(spec.Count, 1)}
	if expected.Count < 0 {
		l.errorf(at.key("count"), "must be 0 or more")
	}
	t := l.findTable(spec.Table, at.key("table"), SourceKind, TargetKind)
	if t == nil {
		return expected
	}
	expected.Table = t.ID()
	rules := slices.Clone(builtInRules)
	for _, check := range t.Checks {
		rules = append(rules, check.Name)
	}
	if spec.Rule != "" && indexFold(rules, spec.Rule) < 0 {
		l.errorf(at.key("rule"), "%s has no rule %q%s", t.ID(), spec.Rule, nearest(spec.Rule, rules))
	}
	return expected
}

func (l *loader) testFiles(names texts, at place) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		name = strings.ReplaceAll(name, `\`, "/")
		if name == "" || strings.HasPrefix(name, "/") || strings.Index(name, ":") == 1 {
			l.errorf(at, "write the path relative to this file, so that the case runs on every machine")
		}
		paths[i] = path.Join(path.Dir(at.file.name), name)
	}
	return paths
}
