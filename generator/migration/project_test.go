package migration_test

import (
	"fmt"
	"slices"
	"strings"
)

// kind is a sort of column: the types it may have, each wider than the one before, and how its values read.
type kind struct {
	types   []string
	value   string // a format for a small number
	neutral string // a format that reads the column the same under every type
}

var kinds = []*kind{
	{[]string{"char(6)", "varchar(8)", "nvarchar(8)", "nvarchar(40)", "nvarchar(max)"}, "t%d", "RTRIM(%s)"},
	{[]string{"smallint", "int", "bigint", "decimal(22,2)"}, "%d0", "CAST(%s AS int)"},
	{[]string{"decimal(5,1)", "money", "decimal(25,6)"}, "%d.5", "CAST(%s AS decimal(9,1))"},
	{[]string{"date", "datetime2(0)", "datetime2(5)"}, "2024-01-1%d", "CAST(%s AS date)"},
	{[]string{"datetime", "datetime2(6)"}, "2024-01-01T10:00:0%d.003", "CAST(%s AS datetime2(3))"},
	{[]string{"real", "float"}, "%d.1", "CAST(%s AS real)"},
	{[]string{"nvarchar(10)", "int"}, "%d7", "CAST(%s AS int)"},
}

type column struct {
	id                  int
	name, was           string
	kind                *kind
	width               int // into kind.types
	untracked, required bool
	delivered           bool // false for a column that was added later, which deliveries leave empty
}

// project is a source, with a target and a satellite that mirror it, and a second source that comes and goes.
type project struct {
	suffix, wasSuffix string // of every entity's name
	key               column
	columns           []column
	oneVersion        bool // of the target
	spare             bool
	serial            int
}

func newProject() *project {
	p := &project{suffix: "A", key: column{name: "Id", kind: kinds[1]}}
	for _, k := range kinds {
		p.serial++
		p.columns = append(p.columns, column{id: p.serial, name: fmt.Sprint("C", p.serial), kind: k, delivered: true})
	}
	return p
}

func (p *project) clone() *project {
	c := *p
	c.columns = slices.Clone(p.columns)
	return &c
}

func (p *project) column(id int) *column {
	if i := slices.IndexFunc(p.columns, func(c column) bool { return c.id == id }); i >= 0 {
		return &p.columns[i]
	}
	return nil
}

func (p *project) newName(prefix string) string {
	p.serial++
	return fmt.Sprint(prefix, p.serial)
}

func (p *project) head(section, name string) string {
	head := fmt.Sprintf("[%s.%s%s]\n", section, name, p.suffix)
	if p.wasSuffix != "" {
		head += fmt.Sprintf("was = %q\n", name+p.wasSuffix)
	}
	return head
}

func (p *project) toml() string {
	var declared, names, tracked []string
	for _, c := range append([]column{p.key}, p.columns...) {
		extra := ""
		if c.was != "" {
			extra += fmt.Sprintf(", was = %q", c.was)
		}
		if c.untracked {
			extra += ", track_changes = false"
		} else if c.id > 0 {
			tracked = append(tracked, c.name)
		}
		if c.required {
			extra += ", required = true"
		}
		declared = append(declared, fmt.Sprintf("  { name = %q, type = %q%s },\n", c.name, c.kind.types[c.width], extra))
		names = append(names, c.name)
	}
	history := map[bool]string{false: "scd2", true: "scd1"}[p.oneVersion]
	table := fmt.Sprintf("delivery = 'full'\nkey = [%q]\ncolumns = [\n%s]\n", p.key.name, strings.Join(declared, ""))
	text := p.head("source", "S") + table +
		p.head("target", "T") + fmt.Sprintf("history = %q\nselect = 'SELECT %s FROM T2.S%s_Current'\n", history, strings.Join(names, ", "),
		p.suffix) + table
	text += p.head("hub", "H") + fmt.Sprintf("key = ['K']\nsources = [{ source = 'S%s', key = [%q] }]\n", p.suffix, p.key.name) +
		p.head("satellite", "D") + fmt.Sprintf("parent = 'hub.H%s'\nsource = 'S%[1]s'\ncolumns = ['%s']\n", p.suffix,
		strings.Join(tracked, "', '"))
	if p.spare {
		text += "[source.Spare]\ndelivery = \"delta\"\nformat = \"json\"\nrows = [\"$\"]\nkey = [\"K\"]\n" +
			"columns = [{ name = \"K\", type = \"int\" }]\n"
	}
	return text
}

// delivery is a batch that delivers and runs some rows. The first row's values depend on the edition.
func (p *project) delivery(edition, rows int) string {
	names, tuples := []string{p.key.name}, make([]string, rows)
	for row := range tuples {
		tuples[row] = fmt.Sprintf("(N'%d'", row+1)
	}
	for _, c := range p.columns {
		if !c.delivered {
			continue
		}
		names = append(names, c.name)
		for row := range tuples {
			n := row + 1
			if row == 0 {
				n = 5 + edition
			}
			tuples[row] += ", N'" + fmt.Sprintf(c.kind.value, n) + "'"
		}
	}
	return fmt.Sprintf("EXEC etl.BeginDelivery N'source.S%[1]s'; INSERT E1.S%[1]s (%s) VALUES %s); EXEC etl.EndDelivery N'source.S%[1]s'; "+
		"EXEC etl.RunAll;",
		p.suffix, strings.Join(names, ", "), strings.Join(tuples, "), "))
}

// change edits the project. It uses n to choose a column.
type change struct {
	name  string
	apply func(p *project, n int)
}

func onColumn(edit func(p *project, c *column)) func(*project, int) {
	return func(p *project, n int) { edit(p, &p.columns[n%len(p.columns)]) }
}

func widen(c *column) { c.width = min(c.width+1, len(c.kind.types)-1) }

func widenAll(p *project, _ int) {
	for i := range p.columns {
		widen(&p.columns[i])
	}
}

var changes = []change{
	{"add-column", func(p *project, n int) {
		name := p.newName("New")
		p.columns = slices.Insert(p.columns, n%len(p.columns), column{id: p.serial, name: name, kind: kinds[n%len(kinds)]})
	}},
	{"rename-column", onColumn(func(p *project, c *column) { c.was, c.name = c.name, p.newName("Renamed") })},
	{"swap-names", func(p *project, _ int) {
		if a, b := &p.columns[0], &p.columns[1]; a.was != b.name && b.was != a.name {
			a.was, b.was, a.name, b.name = a.name, b.name, b.name, a.name
		}
	}},
	{"reorder", func(p *project, _ int) { slices.Reverse(p.columns) }},
	{"widen-and-retype", widenAll},
	{"widen-again", widenAll},
	{"narrow", func(p *project, _ int) {
		for i := range p.columns {
			if c := &p.columns[i]; c.kind.types[0] != "real" {
				c.width = max(c.width-1, 0)
			}
		}
	}},
	{"widen-key", func(p *project, _ int) { widen(&p.key) }},
	{"rename-key", func(p *project, _ int) { p.key.was, p.key.name = p.key.name, p.newName("Key") }},
	{"required", onColumn(func(_ *project, c *column) { c.required = c.delivered && !c.required })},
	{"track-changes", onColumn(func(_ *project, c *column) { c.untracked = !c.untracked })},
	{"track-changes-again", onColumn(func(_ *project, c *column) { c.untracked = !c.untracked })},
	{"add-or-drop-table", func(p *project, _ int) { p.spare = !p.spare }},
	{"rename-tables", func(p *project, _ int) { p.wasSuffix, p.suffix = p.suffix, p.newName("R") }},
	{"drop-column", func(p *project, n int) {
		if i := n % len(p.columns); len(p.columns) > 3 {
			p.columns = slices.Delete(p.columns, i, i+1)
		}
	}},
	{"drop-or-add-table", func(p *project, _ int) { p.spare = !p.spare }},
	{"switch-history", func(p *project, _ int) { p.oneVersion = !p.oneVersion }},
	{"switch-history-back", func(p *project, _ int) { p.oneVersion = !p.oneVersion }},
}
