package operations

import (
	"regexp"
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
)

// roles is the data of deploy/roles.
type roles struct {
	Schemas        []tsql.Ident
	Readable       map[string][]tsql.Object // tables and views, by schema
	TableFunctions []tsql.Object
	Executable     []tsql.Object
	Landing, Work  []tsql.Object // the tables of E0 and E1, and of T1 and L1
}

// setsOptions tells a generic procedure that users call. Ownership chains reach the others.
var setsOptions = regexp.MustCompile(`SET NOCOUNT|\.\[RunJob\] @Table = @Table,`)

var tableFunction = regexp.MustCompile(`(?i)\bRETURNS\s+(@\w+\s+)?TABLE\b`)

// AddRoles grants on each object that has been added so far. A grant on a schema would expose what others put there.
func AddRoles(b *part.Builder) {
	r := roles{Schemas: b.OwnSchemas(), Readable: map[string][]tsql.Object{}}
	readable := func(name tsql.Object) {
		r.Readable[string(name.Schema)] = append(r.Readable[string(name.Schema)], name)
	}
	for _, t := range slices.Concat(script.Bookkeeping(b.Prefix), b.Tables) {
		readable(t.Name)
		switch t.Name.Schema {
		case b.Prefix.Schema("E0"), b.Prefix.Schema("E1"):
			r.Landing = append(r.Landing, t.Name)
		case b.Prefix.Schema("T1"), b.Prefix.Schema("L1"):
			r.Work = append(r.Work, t.Name)
		default:
			if t.Role == schema.Images { // a purge deletes from it
				r.Work = append(r.Work, t.Name)
			}
		}
	}
	for _, m := range b.Modules {
		switch {
		case m.Kind == schema.View:
			readable(m.Name)
		case m.Kind == schema.Function && tableFunction.MatchString(string(m.Definition)):
			r.TableFunctions = append(r.TableFunctions, m.Name)
		default:
			if m.Owner != "" || m.Kind == schema.Function || setsOptions.MatchString(string(m.Definition)) {
				r.Executable = append(r.Executable, m.Name)
			}
		}
	}
	b.Scripts = append(b.Scripts, schema.Script{Purpose: "The roles.", SQL: b.Render("deploy/roles", r)})
}
