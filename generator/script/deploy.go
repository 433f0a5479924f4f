package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/parallel"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// Migration is one link of the chain of changes to stored tables.
type Migration struct {
	Number   int    `json:"number"`
	Name     string `json:"name"`
	Checksum string `json:"checksum"`
	SQL      string `json:"-"` // batches, with GO between them
}

// Title is the migration's file name without its extension.
func (m Migration) Title() string { return fmt.Sprintf("%04d_%s", m.Number, m.Name) }

// step is a row of the work list that deploy.sql fills and then works through.
type step struct {
	kind, name string
	batch      tsql.SQL
}

// insert is the batch that adds the step to the work list.
func (s step) insert() string {
	columns, values := "[Kind], [Name]", "'"+s.kind+"', "+string(literal(s.name))
	if s.kind == "MIGRATION" {
		if table := createdTable(string(s.batch)); table != nil {
			columns, values = columns+", [Creates]", values+", "+string(literal(table.String()))
		}
	}
	return "INSERT #DeployStep (" + columns + ", [Text]) VALUES (" + values + ",\n" + string(literal(Normal(s.batch))) + ");\nGO\n"
}

// createdTable names the table if a batch starts with CREATE TABLE. The deploy checks that its name is free.
func createdTable(batch string) tsql.Path {
	if code := tsql.Code(batch); len(code) >= 5 && code[0].Is("CREATE") && code[1].Is("TABLE") {
		if path, _ := tsql.ReadPath(code[2:5]); len(path) == 2 {
			return path
		}
	}
	return nil
}

func workList(database *schema.Database, migrations []Migration) (steps []step) {
	for _, m := range migrations {
		for _, batch := range Batches(m.SQL) {
			steps = append(steps, step{"MIGRATION", m.Title(), tsql.SQL(batch)})
		}
	}
	for _, m := range database.Modules {
		steps = append(steps, step{string(m.Kind), m.Name.String(), m.Definition})
	}
	for _, s := range database.Scripts {
		steps = append(steps, step{"SCRIPT", strings.TrimSuffix(fmt.Sprintf("%.200s", s.Purpose), "."), s.SQL})
	}
	return steps
}

// Deploy renders deploy.sql.
func Deploy(set *templates.Set, database *schema.Database, migrations []Migration) (string, error) {
	var bookkeeping []table
	for _, t := range Bookkeeping(database.Prefix) {
		t.Purpose = ""
		bookkeeping = append(bookkeeping, newTable(set, &t, false))
	}
	steps := workList(database, migrations)
	data := struct {
		Migrations  []Migration
		Steps       int
		Bookkeeping []table
		Variables   []tsql.Variable
		Schema      tsql.Ident
		Checksum    string
	}{migrations, len(steps), bookkeeping, database.Variables, database.Prefix.Schema("etl"), ScriptsChecksum(database)}
	head, headErr := set.Render("deploy/deploy", data)
	apply, applyErr := set.Render("deploy/apply", data)

	// Nearly all of a large script is its steps, so they are quoted in parallel.
	inserts := make([]string, len(steps))
	err := parallel.For(len(steps), func(i int) error {
		inserts[i] = steps[i].insert()
		return nil
	})
	pieces := slices.Concat([]string{Notice, string(head)}, inserts, []string{"\n", string(apply)})
	return strings.Join(pieces, ""), errors.Join(headErr, applyErr, err)
}
