// Package scaffold writes starter files, such as those of a new project, without overwriting anything.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

//go:embed project
var project embed.FS

const attributes = `# Keep line endings the same on every system, so that generated files do not differ.
*.sql text eol=lf
*.toml text eol=lf
*.json text eol=lf

# It repeats every object, so reviews can fold it.
deploy.sql linguist-generated
`

// Files maps paths with forward slashes to the contents of the files.
type Files map[string][]byte

// Project is a small project with one source, one delivery and one test case.
func Project() (Files, error) {
	schema, err := model.JSONSchema()
	if err != nil {
		return nil, err
	}
	files := Files{"etlgen.schema.json": schema, ".gitattributes": []byte(attributes)}
	return files, fs.WalkDir(project, "project", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, "project/")], err = project.ReadFile(path)
		}
		return err
	})
}

// Paths returns the sorted paths that the files have under dir.
func (f Files) Paths(dir string) []string {
	return slice.Map(slices.Sorted(maps.Keys(f)), func(path string) string { return filepath.Join(dir, path) })
}

// Write creates the files under dir. If one of them exists, it writes none.
func (f Files) Write(dir string) error {
	for _, path := range f.Paths(dir) {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists already; nothing was written", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
