// Package drift compares a live database with the one that the metadata asks for.
package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// Finding is one thing in which the database differs.
type Finding struct {
	Object string
	Text   string
	// Addition marks something that a DBA has added, which affects neither deploys nor runs.
	Addition bool
}

type comparison struct {
	*catalog
	values   tsql.Values // of the variables, as deployed
	findings []Finding
}

func (c *comparison) differs(name tsql.Object, format string, args ...any) {
	c.findings = append(c.findings, Finding{Object: name.Plain(), Text: fmt.Sprintf(format, args...)})
}

func (c *comparison) added(name tsql.Object, text string) {
	c.findings = append(c.findings, Finding{name.Plain(), text, true})
}

// Compare lists every difference. It only reads.
func Compare(ctx context.Context, q db.Querier, want *schema.Database, chain []script.Migration) ([]Finding, error) {
	whole := *want
	whole.Tables = slices.Concat(script.Bookkeeping(want.Prefix), want.Tables)
	live, err := readCatalog(ctx, q, whole.Schemas())
	if err != nil {
		return nil, err
	}
	c := &comparison{catalog: live}
	for _, t := range script.Bookkeeping(want.Prefix) {
		if live.objects[key(t.Name)] == nil {
			c.differs(t.Name, "is missing: nothing is deployed here, or this login may not see it")
			return c.findings, nil
		}
	}
	deployed, err := c.records(ctx, q, want, chain)
	if err != nil {
		return nil, err
	}
	if err := c.readValues(ctx, q, want); err != nil {
		return nil, err
	}
	for i := range whole.Tables {
		if t, o := &whole.Tables[i], c.take(whole.Tables[i].Name); o != nil {
			c.columns(t, o)
			c.indexes(t, o)
		}
	}
	for _, m := range want.Modules {
		if o := c.take(m.Name); o != nil {
			c.module(m, o)
		}
	}
	for _, to := range want.Destinations {
		c.destination(ctx, q, to)
	}
	own := want.OwnSchemas()
	for _, name := range slices.Sorted(maps.Keys(live.objects)) {
		switch o := live.objects[name]; {
		case !slices.ContainsFunc(own, func(s tsql.Ident) bool { return strings.EqualFold(string(s), string(o.name.Schema)) }):
		case deployed[name] || o.typeCode == "TR": // a trigger takes part in every run
			c.differs(o.name, "is not in the metadata")
		default:
			c.added(o.name, "was not deployed by etlgen")
		}
	}
	return c.findings, nil
}

// destination reports the columns of a loaded table that cannot hold every declared value.
func (c *comparison) destination(ctx context.Context, q db.Querier, to schema.Destination) {
	narrower, err := db.SelectColumn[string](ctx, q, c.values.Expand(string(to.FindNarrower)))
	if err != nil {
		narrower = []string{"cannot be read as its target declares it: " + db.Message(err)}
	}
	for _, text := range narrower {
		c.findings = append(c.findings, Finding{Object: c.values.Expand(to.Table.Plain()), Text: text})
	}
}

// take finds an object and removes it from the catalog.
func (c *comparison) take(name tsql.Object) *object {
	o := c.objects[key(name)]
	if o == nil {
		c.differs(name, "is missing")
	}
	delete(c.objects, key(name))
	return o
}

func (c *comparison) module(m schema.Module, o *object) {
	want := strings.Split(c.values.Expand(script.Normal(m.Definition)), "\n")
	live := strings.Split(script.Normal(tsql.SQL(o.text.String)), "\n")
	line := 0
	for line < min(len(want), len(live)) && (want[line] == live[line] || c.isBabelfish && live[line] == "-- WITH EXECUTE AS OWNER") {
		line++
	}
	switch {
	case !o.text.Valid:
		c.differs(m.Name, "its text cannot be read; this login needs VIEW DEFINITION")
	case line < max(len(want), len(live)):
		c.differs(m.Name, "its text differs, starting at line %d", line+1)
	case !o.optionsAreOn:
		c.differs(m.Name, "was created with ANSI_NULLS or QUOTED_IDENTIFIER off")
	}
}
