package model

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

var validVariable = regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`)

func (l *loader) declareVariables(names []string, at place) {
	for i, name := range names {
		switch {
		case !validVariable.MatchString(name):
			l.errorf(at, "%q is not a valid variable name; use A-Z, a-z, 0-9 and _, and start with a letter, as in ErpDb", name)
		case strings.HasPrefix(strings.ToUpper(name), "SQLCMD"):
			l.errorf(at, "sqlcmd reserves names such as %s; choose another", name)
		case indexFold(names[:i], name) >= 0:
			l.errorf(at, "%s is declared twice (variables ignore letter case)", name)
		default:
			l.project.Variables = append(l.project.Variables, tsql.Variable(name))
		}
	}
}

// The deploy replaces a variable wherever the generated SQL has it in one piece. That is right for the keys that hold
// a table or SQL, and would be wrong for those that hold another name. Any other text is written so that it stays text.
var (
	sqlKeys  = []string{"table", "select", "filter", "where", "prepare"}
	nameKeys = strings.Fields("name was from till current at match take identity column flag watermark files filegroup")
)

// checkVariables reports the references to variables that would not do what their author expects.
func (l *loader) checkVariables() {
	for _, e := range l.entities {
		l.refuseVariables(e.Name, e.at)
	}
	for _, f := range l.files {
		root := place{file: f}
		for name, spec := range f.spec.Target {
			if spec.SelectFile != "" {
				l.checkReferences(spec.Select, root.key("target").key(name).key("select_file"))
			}
		}
		if bytes.Contains(f.text, []byte("$(")) {
			l.checkVariablesUnder("", root)
		}
	}
}

func (l *loader) checkVariablesUnder(key string, at place) {
	switch value := reflect.ValueOf(at.value()); {
	case value.Kind() == reflect.Map && key != "values": // the keys of a lookup's values are codes
		for _, inner := range value.MapKeys() {
			l.checkVariablesUnder(inner.String(), at.key(inner.String()))
		}
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			l.checkVariablesUnder(key, at.index(i))
		}
	case value.Kind() == reflect.String && slices.Contains(sqlKeys, key):
		l.checkReferences(value.String(), at)
	case value.Kind() == reflect.String && slices.Contains(nameKeys, key):
		l.refuseVariables(value.String(), at)
	}
}

// declaredVariable finds a variable as sqlcmd does, without regard to case. It is empty if there is none.
func (l *loader) declaredVariable(used tsql.Variable) tsql.Variable {
	return slice.Find(l.project.Variables, func(v tsql.Variable) bool { return strings.EqualFold(v.Name(), used.Name()) })
}

// checkReferences checks a table's name or a piece of SQL. In quotes or brackets, an undeclared $(x) is ordinary text.
func (l *loader) checkReferences(sql string, at place) {
	if !strings.Contains(sql, "$(") {
		return
	}
	for _, token := range tsql.Code(sql) {
		for _, used := range tsql.Variables(token.Text) {
			switch declared := l.declaredVariable(used); {
			case declared == "" && token.Kind == tsql.Word:
				l.errorf(at, "%s is not declared; add %q to variables in [project]", used, string(used))
			case declared != "" && declared != used:
				l.errorf(at, "write %s as it is declared: %s", used, declared)
			}
		}
	}
}

func (l *loader) refuseVariables(name string, at place) {
	for _, used := range tsql.Variables(name) {
		if l.declaredVariable(used) != "" {
			l.errorf(at, "%s is not allowed here; a variable works only in `table` and in your SQL", used)
		}
	}
}
