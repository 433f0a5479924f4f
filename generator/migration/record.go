package migration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// Pending plans the migration from the last migration to the given tables.
func (c *Chain) Pending(tables []schema.Table) (*diff.Plan, error) {
	if len(c.Links) == 0 {
		return diff.Tables(nil, tables)
	}
	if encode(tables) == c.snapshot {
		return &diff.Plan{Before: tables, After: tables}, nil
	}
	before, err := decode(c.snapshot)
	if err != nil {
		return nil, err
	}
	return diff.Tables(before, tables)
}

// Append adds the script that carries out a plan from Pending.
func (c *Chain) Append(name string, plan *diff.Plan, set *templates.Set) (err error) {
	link := Link{Migration: script.Migration{Number: len(c.Links) + 1, Name: name}}
	changes := plan.Changes()
	if link.SQL, err = writeScript(set, link.Migration, plan, changes); err != nil {
		return err
	}
	link.Checksum = script.Checksum(link.SQL)
	link.Hazardous = slices.DeleteFunc(changes, func(change diff.Change) bool { return len(change.Hazards) == 0 })
	if c.snapshot, c.former = encode(plan.After), ""; len(c.Links) > 0 {
		c.former = encode(formerTables(plan.Before, plan.After))
	}
	c.Links = append(c.Links, link)
	c.Seal, c.Prefix = c.seal(), set.Prefix()
	c.TableTemplate, err = c.tableTemplate(set)
	return err
}

// formerTables lists the old definitions of the changed and dropped tables, and the bare names of the added ones.
func formerTables(before, after []schema.Table) []schema.Table {
	now := map[tsql.Object]string{}
	for _, t := range after {
		now[t.Name] = encodeTable(t)
	}
	var former []schema.Table
	for _, t := range before {
		if encodeTable(t) != now[t.Name] {
			former = append(former, t)
		}
		delete(now, t.Name)
	}
	for name := range now {
		former = append(former, schema.Table{Name: name})
	}
	return former
}

// Pop takes the last migration off the chain, so that the next Append replaces it.
func (c *Chain) Pop() (Link, error) {
	last := c.Links[len(c.Links)-1]
	if c.Links = c.Links[:len(c.Links)-1]; len(c.Links) == 0 {
		return last, nil
	}
	tables, err := decode(c.snapshot)
	if err != nil {
		return last, err
	}
	former, err := decode(c.former)
	if err != nil {
		return last, err
	}
	touched := map[tsql.Object]bool{}
	for _, t := range former {
		touched[t.Name] = true
	}
	tables = slices.DeleteFunc(tables, func(t schema.Table) bool { return touched[t.Name] })
	tables = append(tables, slices.DeleteFunc(former, func(t schema.Table) bool { return len(t.Columns) == 0 })...)
	c.snapshot = encode(tables)
	return last, nil
}

// withBreaks puts each column on its own line. A quote within a JSON string is escaped, so these never match inside one.
func withBreaks(table string) string {
	table = strings.ReplaceAll(table, `"columns":[{"name":"`, "\"columns\":[\n  {\"name\":\"")
	table = strings.ReplaceAll(table, `},{"name":"`, "},\n  {\"name\":\"")
	return strings.ReplaceAll(table, `}],"`, "}],\n \"")
}

// encode writes JSON with the tables in the order of their names and one column a line, for the sake of diffs.
func encode(tables []schema.Table) string {
	sorted := slices.SortedFunc(slices.Values(tables), func(a, b schema.Table) int {
		return cmp.Or(cmp.Compare(a.Name.Schema, b.Name.Schema), cmp.Compare(a.Name.Name, b.Name.Name))
	})
	return "[\n" + strings.Join(slice.Map(sorted, encodeTable), ",\n") + "\n]\n"
}

func encodeTable(t schema.Table) string {
	text, _ := json.Marshal(&t) // it has no field that can fail
	return withBreaks(string(text))
}

func decode(text string) (tables []schema.Table, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&tables); err != nil {
		return nil, fmt.Errorf("%s/%s was written by a newer etlgen: %w", Folder, snapshotFile, err)
	}
	return tables, nil
}
