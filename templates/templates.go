// Package templates holds the T-SQL templates and renders them.
package templates

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/etlgen/etlgen/generator/tsql"
)

const extension = ".sql.tmpl"

//go:embed *.sql.tmpl
var builtIn embed.FS

// Set is the parsed templates. It is safe for concurrent use.
type Set struct {
	root  *template.Template
	house bool
}

// HasHouseTemplates reports whether the user's files may replace built-in ones.
func (s *Set) HasHouseTemplates() bool { return s.house }

// Load parses the built-in templates, and over them the files of the same name in overrideDir, if that is not empty.
func Load(overrideDir string) (*Set, error) {
	set := &Set{house: overrideDir != ""}
	set.root = template.New("").Option("missingkey=error").Funcs(functions()).Funcs(template.FuncMap{"include": set.Render})
	if err := set.parse(builtIn); err != nil || overrideDir == "" {
		return set, err
	}
	if err := set.parse(os.DirFS(overrideDir)); err != nil {
		return nil, fmt.Errorf("templates in %s: %w", overrideDir, err)
	}
	return set, nil
}

func (s *Set) parse(folder fs.FS) error {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name, isTemplate := strings.CutSuffix(entry.Name(), ".tmpl")
		if !isTemplate {
			continue
		}
		if _, err := fs.Stat(builtIn, entry.Name()); err != nil {
			known, _ := fs.Glob(builtIn, "*")
			return fmt.Errorf("%s replaces no built-in template; those are %s", entry.Name(), strings.Join(known, ", "))
		}
		text, err := fs.ReadFile(folder, entry.Name())
		if err != nil {
			return err
		}
		clean := strings.ReplaceAll(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n", "\n")
		if _, err := s.root.New(strings.TrimSuffix(name, ".sql")).Parse(clean); err != nil {
			return err
		}
	}
	return nil
}

// Render executes the template of a file, named without its extension, or a block that a file defines.
func (s *Set) Render(name string, data any) (tsql.SQL, error) {
	var b strings.Builder
	if err := s.root.ExecuteTemplate(&b, name, data); err != nil {
		return "", fmt.Errorf("rendering %s%s: %w", name, extension, err)
	}
	return tsql.SQL(b.String()), nil
}

// functions are all that templates may call. Of sprig they are the few that neither quote nor read
// the clock or the environment.
func functions() template.FuncMap {
	all := template.FuncMap{
		"text":    func(s string) tsql.Text { return tsql.Text(s) },
		"fold":    tsql.Fold,
		"comment": func(s string) tsql.Comment { return tsql.Comment(s) },
		"indent":  func(columns int, sql tsql.SQL) tsql.SQL { return tsql.Indent(sql, columns) },
		// list puts one item on a line, with commas between.
		"list": func(columns int, items []tsql.SQL) tsql.SQL { return lines(",\n", "", columns, items) },
		// lines puts one item on a line, each after the first led by a word such as AND.
		"lines": func(columns int, lead string, items []tsql.SQL) tsql.SQL { return lines("\n", lead, columns, items) },
	}
	fromSprig := sprig.HermeticTxtFuncMap()
	for _, name := range []string{"default", "dict", "lower", "upper", "ternary"} {
		all[name] = fromSprig[name]
	}
	return all
}

func lines(end, lead string, columns int, items []tsql.SQL) tsql.SQL {
	indented := make([]tsql.SQL, len(items))
	for i, item := range items {
		indented[i] = tsql.Indent(item, columns)
	}
	return tsql.Join(indented, end+strings.Repeat(" ", columns)+lead)
}
