package cases

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// These checks catch the usual ways in which SQL written for production would reach a real database from a test.
// They do not see dynamic SQL or synonyms.

// confineProject refuses a project that would write to another database, or read that of the connection string.
func (t *caseRun) confineProject() error {
	for _, table := range t.Project.Tables {
		if to := table.Target.Load; to != nil && !t.isInside(t.expandPath(to.Table)) {
			return fmt.Errorf("%s loads %s, but a test writes only to its scratch database. "+
				"Use a variable for the database's name, and do not set that with --var", table.ID(), t.expandPath(to.Table).Plain())
		}
	}
	for _, module := range t.Modules {
		for _, name := range tsql.Paths(tsql.SQL(t.values.Expand(string(module.Definition)))) {
			if t.isInNamedDatabase(name) {
				return fmt.Errorf("%s reads %s, in the database of the connection string, which a test never touches. "+
					"Leave the database out of the name, or use a variable for it and do not set that with --var", module.Owner, name.Plain())
			}
		}
	}
	return nil
}

// confineScript refuses a SQL file that leaves the scratch database.
func (t *caseRun) confineScript(text string) error {
	code := tsql.Code(text)
	for i := 0; i+1 < len(code); i++ {
		isHint := code[i+1].Is("HINT") || code[i+1].Is("PLAN")
		if code[i].Is("USE") && !isHint {
			return errors.New("USE would leave the scratch database; remove it")
		}
		if code[i].Is("DATABASE") && t.isNamedDatabase(code[i+1].Name()) {
			return fmt.Errorf("%s is the database of the connection string, which a test never touches", code[i+1].Name())
		}
		switch name, _ := tsql.ReadPath(code[i+1:]); {
		case t.isInNamedDatabase(name):
			return fmt.Errorf("%s is in the database of the connection string, which a test never touches", name.Plain())
		case !t.isInside(name) && (slices.ContainsFunc(writingKeywords, code[i].Is) || i > 0 && code[i-1].Is("DELETE")):
			return fmt.Errorf("%s is in another database, but a test writes only to its scratch database", name.Plain())
		}
	}
	return nil
}

// writingKeywords precede the name of a table that is written.
var writingKeywords = []string{"INSERT", "INTO", "UPDATE", "DELETE", "MERGE", "TABLE", "EXISTS"}

func (t *caseRun) isInside(name tsql.Path) bool {
	return len(name) < 3 || len(name) == 3 && strings.EqualFold(string(name[0]), t.database.Name)
}

func (t *caseRun) isInNamedDatabase(name tsql.Path) bool {
	return len(name) == 3 && t.isNamedDatabase(string(name[0]))
}

func (t *caseRun) isNamedDatabase(name string) bool {
	return name != "" && strings.EqualFold(name, db.DatabaseName(t.DSN))
}

func (t *caseRun) expandPath(name tsql.Path) tsql.Path {
	return slice.Map(name, func(part tsql.Ident) tsql.Ident { return tsql.Ident(t.values.Expand(string(part))) })
}
