package templates

import (
	"fmt"
	"reflect"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/etlgen/etlgen/generator/tsql"
)

// functions are all that templates may call. Of sprig they are those for lists and strings, which neither quote nor
// read the clock or the environment. Its indent would change a string literal that spans lines, so that one is ours.
func functions() template.FuncMap {
	all := template.FuncMap{
		"text":    func(s any) tsql.Text { return tsql.Text(unquoted(s)) },
		"literal": func(s any) tsql.SQL { return tsql.Verbatim(unquoted(s)) },
		"fold":    tsql.Fold,
		"comment": func(s string) tsql.Comment { return tsql.Comment(s) },
		"indent":  func(columns int, sql any) tsql.SQL { return tsql.Indent(tsql.SQL(fmt.Sprint(sql)), columns) },
	}
	fromSprig := sprig.HermeticTxtFuncMap()
	for _, name := range []string{
		"list", "concat", "append", "first", "last", "rest", "initial", "compact", "uniq", "has", "without", "dict",
		"toString", "lower", "upper", "trim", "trimPrefix", "trimSuffix", "hasPrefix", "hasSuffix", "contains", "replace", "repeat",
		"default", "ternary", "join", "add", "add1", "sub",
	} {
		all[name] = fromSprig[name]
	}
	return all
}

// unquoted is the content of a value of any string type, which would print itself quoted. Another type fails the template.
func unquoted(s any) string { return reflect.ValueOf(s).Convert(reflect.TypeFor[string]()).String() }
