package sqltype

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/etlgen/etlgen/generator/tsql"
)

// longest is the most characters that a number, date or word may have after trimming.
const longest = 100

// Function is an inline table function from delivered text to a typed value or NULL, for the template convert/function.
// Every expression in it must be safe on any text, except behind a WHEN of its own CASE.
type Function struct {
	Name    tsql.Ident // in the schema etl; equal names mean equal definitions
	Comment tsql.Comment
	Steps   []Step
	Value   tsql.SQL

	expected string   // the text that converts, in words
	settings []string // the parts of its name that distinguish it from other functions of its type
}

// Step names intermediate results. It costs one join.
type Step struct {
	Alias   string
	Comment tsql.Comment
	Results []Result
}

// Result is one column of a Step.
type Result struct {
	Name  tsql.Ident
	Value tsql.SQL
}

// functions holds the function of each Reading that has been asked for.
var functions sync.Map

// Function converts what the short form misses. It is nil for text.
func (r Reading) Function() *Function {
	key := fmt.Sprintf("%#v", r)
	if known, ok := functions.Load(key); ok {
		return known.(*Function)
	}
	f := familyOf(r.Type).function(r)
	if f != nil {
		typeName := strings.Trim(notInName.ReplaceAllString(r.Type.String(), "_"), "_")
		name := append([]string{"To" + strings.ToUpper(typeName[:1]) + typeName[1:]}, f.settings...)
		f.Name = tsql.Fit(strings.Join(name, "_"))
		f.expected = r.Expected()
		f.Comment = tsql.Comment("Returns the " + r.Type.String() + " for a text, or NULL if it is not valid. Expects " + f.expected + ".")
	}
	functions.Store(key, f)
	return f
}

// trimmed trims like Delivered, but without @Blanks, which an inline function cannot declare.
func trimmed(text tsql.SQL) tsql.SQL { return tsql.F("TRIM(%s FROM %s)", tsql.Text(Blanks), text) }

// trimStep gives s.[Text]: the trimmed text, or NULL where it is too long to be a value.
func trimStep() Step {
	text := trimmed("d.[Text]")
	return Step{"s", "Trimmed, or NULL if it is too long: even TRY_CAST fails on very long text.", []Result{{"Text", cases(
		tsql.F("WHEN LEN(%s) <= %d", text, longest),
		tsql.F("    THEN CAST(%s AS nvarchar(%d))", text, 2*longest),
	)}}}
}

func cases(lines ...tsql.SQL) tsql.SQL { return "CASE\n    " + tsql.Join(lines, "\n    ") + "\nEND" }

// rest is text from a position to its end.
func rest(text tsql.SQL, from int) tsql.SQL {
	return tsql.F("SUBSTRING(%s, %d, %d)", text, from, longest)
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// digest names settings that are free text: a hint for the reader, and a hash that keeps them apart.
func digest(hint string, settings ...string) string {
	hint = notInName.ReplaceAllString(hint, "")
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", settings))
	return strings.TrimPrefix(fmt.Sprintf("%.16s_%x", hint, sum[:4]), "_")
}

// modes are the parts of a function's name that numbers and times share.
func (r Reading) modes() []string {
	var names []string
	if r.rounds() {
		names = append(names, "Rounded")
	}
	if r.FromValues {
		names = append(names, "FromValue")
	}
	return names
}

// rounds reports whether Round is set and means something for the type.
func (r Reading) rounds() bool {
	return r.Round && r.Type.Family() != tsql.Float && r.Type.Family() != tsql.Date
}
