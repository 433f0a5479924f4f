// Package templates holds the T-SQL templates and renders them.
package templates

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Extension ends the name of every template's file.
const Extension = ".sql.tmpl"

// BuiltIn is the text of the built-in templates.
//
//go:embed */*.sql.tmpl
var BuiltIn embed.FS

// Set is the parsed templates. It is safe for concurrent use.
type Set struct {
	root   *template.Template
	house  bool
	prefix tsql.Prefix
	known  sync.Map // the results of RenderOnce
}

// Load parses the built-in templates, and over them the files of the same path in houseDir, if that is not empty.
// The schema prefix goes into the source of the templates, which therefore say plain [etl] and [T2].
// It never touches the names and the SQL that they are given.
func Load(houseDir string, prefix tsql.Prefix) (*Set, error) {
	set := &Set{house: houseDir != "", prefix: prefix}
	set.root = template.New("").Option("missingkey=error").Funcs(functions()).Funcs(template.FuncMap{"include": set.Render})
	if err := set.parse(BuiltIn); err != nil || houseDir == "" {
		return set, err
	}
	if err := set.parse(os.DirFS(houseDir)); err != nil {
		return nil, fmt.Errorf("templates in %s: %w", houseDir, err)
	}
	return set, nil
}

// Prefix is the schema prefix that the templates were loaded with.
func (s *Set) Prefix() tsql.Prefix { return s.prefix }

// HasHouseTemplates reports whether the user's files may replace built-in ones.
func (s *Set) HasHouseTemplates() bool { return s.house }

func (s *Set) parse(folder fs.FS) error {
	return fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir(), strings.HasPrefix(entry.Name(), "."), path.Ext(file) == ".md", isBackup(folder, file):
			return nil
		}
		if _, err := fs.Stat(BuiltIn, file); err != nil {
			if alike := Find(path.Base(file)); len(alike) > 0 {
				return fmt.Errorf("%s replaces no built-in template; name it %s", file, strings.Join(alike, " or "))
			}
			return fmt.Errorf("%s replaces no built-in template; `etlgen templates` lists them", file)
		}
		text, err := fs.ReadFile(folder, file)
		if err == nil {
			clean := strings.ReplaceAll(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n", "\n")
			_, err = s.root.New(strings.TrimSuffix(file, Extension)).Parse(s.prefix.Apply(clean))
		}
		return err
	})
}

// isBackup reports an editor's copy of a template, such as table.sql.tmpl~ beside table.sql.tmpl.
func isBackup(folder fs.FS, file string) bool {
	stem, suffix, _ := strings.Cut(file, Extension)
	_, err := fs.Stat(folder, stem+Extension)
	return suffix != "" && err == nil
}

// Files lists the paths of the built-in templates.
func Files() []string {
	files, _ := fs.Glob(BuiltIn, "*/*") // the pattern is valid
	return files
}

// Find lists the built-in templates of a name, which may lack its extension and its folder.
func Find(name string) []string {
	stem, _, _ := strings.Cut(filepath.ToSlash(name), ".")
	return slices.DeleteFunc(Files(), func(file string) bool { return file != stem+Extension && path.Base(file) != stem+Extension })
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// NameOf is the name of the template for an object: run_job for RunJob.
func NameOf(object string) string {
	return strings.ToLower(wordStart.ReplaceAllString(object, "${1}_$2"))
}

// Render executes the template of a file, named by its path without the extension, or a block that a file defines.
func (s *Set) Render(name string, data any) (tsql.SQL, error) {
	var b strings.Builder
	if err := s.root.ExecuteTemplate(&b, name, data); err != nil {
		return "", fmt.Errorf("rendering %s%s: %w", name, Extension, err)
	}
	return tsql.SQL(b.String()), nil
}

// RenderOnce is Render for a template that often gets equal data. It keeps each result.
func RenderOnce[Data comparable](s *Set, name string, data Data) (tsql.SQL, error) {
	key := struct {
		name string
		data Data
	}{name, data}
	if sql, ok := s.known.Load(key); ok {
		return sql.(tsql.SQL), nil
	}
	sql, err := s.Render(name, data)
	if err == nil {
		s.known.Store(key, sql)
	}
	return sql, err
}
