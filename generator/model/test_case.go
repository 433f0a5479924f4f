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
