package model

import (
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// TestCase is a case of `etlgen test`. The paths in it are relative to the metadata folder, with forward slashes.
type TestCase struct {
	Name  string
	File  string
	Setup []string
	Steps []TestStep
}

// TestStep is one run of all tables, with its input and its expected result.
type TestStep struct {
	SQL           []string
	Deliveries    []TestDelivery
	AsOf          GivenTime
	Delta, Accept bool
	Status        map[string]string // by entity ID, for those that must not succeed
	Errors        []ExpectedError
	Rows          []ExpectedRows
}

// TestDelivery is the files of one delivery.
type TestDelivery struct {
	Set    *Set
	Source *Table // nil if the set was named
	Files  []string
}

// ExpectedError counts the violations of one rule.
type ExpectedError struct {
	Table, Rule string
	Column      string // empty: any
	Count       int
}

// ExpectedRows names the CSV file with the rows of a table or view.
type ExpectedRows struct {
	Table tsql.Path
	File  string
}

// FindTest finds a test case by name, without regard to case.
func (p *Project) FindTest(name string) (TestCase, error) {
	var names []string
	for _, test := range p.Tests {
		if strings.EqualFold(test.Name, name) {
			return test, nil
		}
		names = append(names, test.Name)
	}
	return TestCase{}, fmt.Errorf("there is no test %q%s", name, nearest(name, names))
}

type testSpec struct {
	Description string     `toml:"description" doc:"What the case proves."`
	Setup       texts      `toml:"setup" doc:"SQL files that create your own tables before the deploy, relative to this file."`
	Steps       []stepSpec `toml:"steps" doc:"Each step delivers files, runs all tables and compares the result."`
}

type stepSpec struct {
	SQL     texts             `toml:"sql" doc:"SQL files to execute first, such as changes to a source table."`
	Deliver map[string]texts  `toml:"deliver" doc:"For each source, the file or files of one delivery."`
	AsOf    scalar            `toml:"as_of" doc:"The time of the deliveries and the run. Default: the date in the file names, or now."`
	Delta   bool              `toml:"delta" doc:"The files hold only some rows of a full source, as with ingest --delta."`
	Accept  bool              `toml:"accept" doc:"Override the guards, as with run --accept."`
	Status  map[string]string `toml:"status" enum:"refused|failed" doc:"The tables that must not succeed in this step."`
	Errors  []errorSpec       `toml:"errors" doc:"The violations that this step must log. Any other error fails the case."`
	Expect  map[string]string `toml:"expect" doc:"For each table or view, a CSV file with the rows that it must hold."`
}

type errorSpec struct {
	Table  string `toml:"table" required:"" doc:"The source or target."`
	Rule   string `toml:"rule" required:"" doc:"The rule's name in the error log."`
	Column string `toml:"column" doc:"The column. Default: any."`
	Count  *int   `toml:"count" doc:"The number of violations. Default: 1."`
}
