package sqltype

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// longest is the most characters that a number, date or word may have after trimming.
const longest = 100

// function is an inline table function from delivered text to a typed value or NULL.
// Every expression in it must be safe on any text, except behind a WHEN of its own CASE.
type function struct {
	traits []string // what sets it apart from the other functions of its type, for its name
	steps  []step
	value  tsql.SQL
}

// step names intermediate results. It becomes OUTER APPLY (SELECT TOP (1) ...), which is computed once.
// Under a plain CROSS APPLY the optimizer would copy the expression to every use, and the copies multiply from step to step.
type step struct {
	alias   string
	comment string
	columns []column
}

type column struct {
	name  tsql.Ident
	value tsql.SQL
}

// trimStep gives s.[Text]: the trimmed text, or NULL where it is too long to be a value.
func trimStep() step {
	text := trimmed("d.[Text]")
	return step{"s", "Without outer blanks. Overlong text would make even TRY_CAST fail.", []column{{"Text", cases(
		tsql.F("WHEN LEN(%s) <= %d", text, longest),
		tsql.F("    THEN CAST(%s AS nvarchar(%d))", text, 2*longest),
	)}}}
}

func cases(lines ...tsql.SQL) tsql.SQL { return "CASE\n    " + tsql.Join(lines, "\n    ") + "\nEND" }

// rest is text from a position to its end.
func rest(text tsql.SQL, from int) tsql.SQL {
	return tsql.F("SUBSTRING(%s, %d, %d)", text, from, longest)
}

func (f function) module(r Reading) schema.Module {
	var body strings.Builder
	fmt.Fprintf(&body, "(@Text nvarchar(max))\nRETURNS TABLE\nAS\nRETURN\n    SELECT %s AS [Value]\n", tsql.Indent(f.value, 4))
	fmt.Fprintf(&body, "    FROM (SELECT TOP (1) %s AS [Text]) AS d", binary("@Text"))
	for _, s := range f.steps {
		columns := make([]tsql.SQL, len(s.columns))
		for i, c := range s.columns {
			columns[i] = c.value + " AS " + c.name.Of("")
		}
		fmt.Fprintf(&body, "\n    -- %s\n    OUTER APPLY (SELECT TOP (1)\n        %s\n    ) AS %s", s.comment, tsql.Indent(tsql.Join(columns, ",\n"), 8), s.alias)
	}
	name := tsql.Object{Schema: "etl", Name: f.name(r.Type)}
	comment := tsql.Comment("Gives the " + r.Type.String() + " that the text spells, or else NULL. Expects " + r.expected() + ".")
	return schema.Module{
		Name:       name,
		Kind:       schema.Function,
		Definition: tsql.F("-- %s\nCREATE FUNCTION %s %s;\n", comment, name, body.String()),
	}
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func (f function) name(t tsql.Type) tsql.Ident {
	typeName := strings.Trim(notInName.ReplaceAllString(t.String(), "_"), "_")
	return tsql.Ident(strings.Join(append([]string{"To" + strings.ToUpper(typeName[:1]) + typeName[1:]}, f.traits...), "_"))
}

// trait names settings that are free text: a hint for the reader, and a digest that keeps them apart.
func trait(hint string, settings ...string) string {
	hint = notInName.ReplaceAllString(hint, "")
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", settings))
	return strings.TrimPrefix(fmt.Sprintf("%.16s_%x", hint, sum[:4]), "_")
}

// modes are the traits that numbers and times share.
func (r Reading) modes() []string {
	var traits []string
	if r.rounds() {
		traits = append(traits, "Rounded")
	}
	if r.FromValues {
		traits = append(traits, "FromValue")
	}
	return traits
}

// rounds reports whether Round is set and means something for the type.
func (r Reading) rounds() bool {
	return r.Round && r.Type.Family() != tsql.Float && r.Type.Family() != tsql.Date
}
