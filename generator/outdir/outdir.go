// Package outdir keeps a folder equal to a list of generated files, and leaves everyone else's files alone.
package outdir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/parallel"
	"github.com/etlgen/etlgen/generator/script"
)

// State says how a file differs from what the metadata asks for.
type State string

// The states.
const (
	Missing  State = "missing"
	Changed  State = "changed"
	Orphaned State = "orphaned" // etlgen wrote it and no longer would
	Foreign  State = "foreign"  // someone else's file has the path of a generated one
)

// Difference is one file that is not as it should be.
type Difference struct {
	State State
	script.File
}

// Compare lists the differences by path. It ignores line ends and a byte-order mark.
func Compare(dir string, files []script.File) ([]Difference, error) {
	present, err := list(dir)
	if err != nil {
		return nil, err
	}
	all := make([]Difference, 0, len(files))
	for _, file := range files {
		state := Missing
		if present[file.Path] {
			state = Changed
		}
		delete(present, file.Path)
		all = append(all, Difference{state, file})
	}
	for path := range present {
		all = append(all, Difference{Orphaned, script.File{Path: path}})
	}
	err = parallel.For(len(all), func(i int) error { return all[i].verify(dir) })
	all = slices.DeleteFunc(all, func(d Difference) bool { return d.State == "" })
	slices.SortFunc(all, func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
	return all, err
}

// verify reads a file that is suspected of differing, and clears or corrects its state.
func (d *Difference) verify(dir string) error {
	if d.State == Missing {
		return nil
	}
	content, err := os.ReadFile(filepath.Join(dir, d.Path))
	switch text := script.Clean(string(content)); {
	case d.State == Orphaned && !strings.HasPrefix(text, script.Notice), d.State == Changed && text == d.Text:
		d.State = ""
	case d.State == Changed && text != "" && !strings.Contains(text, script.Notice):
		d.State = Foreign
	}
	return err
}

// list finds the files that etlgen may have written.
func list(dir string) (map[string]bool, error) {
	paths := map[string]bool{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == "." && errors.Is(err, fs.ErrNotExist):
			return fs.SkipAll
		case err != nil:
			return fmt.Errorf("reading the folder %s: %w", dir, err)
		case entry.IsDir() && (strings.Count(path, "/") > 1 || path != "." && strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.IsDir() && script.MayGenerate(path):
			paths[path] = true
		}
		return nil
	})
	return paths, err
}

// ProtectForeign fails if applying the differences would overwrite someone else's file.
func ProtectForeign(dir string, differences []Difference) error {
	for _, d := range differences {
		if d.State == Foreign {
			return fmt.Errorf("%s was not written by etlgen but has the path of a generated file; "+
				"move it, or choose another folder with --out", filepath.Join(dir, d.Path))
		}
	}
	return nil
}

// Apply removes the differences that Compare found.
func Apply(dir string, differences []Difference) error {
	if err := ProtectForeign(dir, differences); err != nil {
		return err
	}
	// Orphans go first: where the file system ignores case, one may be the same file as a missing one.
	for _, d := range differences {
		if d.State != Orphaned {
			continue
		}
		if err := os.Remove(filepath.Join(dir, d.Path)); err != nil {
			return err
		}
		for folder := filepath.Dir(d.Path); folder != "."; folder = filepath.Dir(folder) {
			_ = os.Remove(filepath.Join(dir, folder)) // succeeds only if it is empty
		}
	}
	return parallel.For(len(differences), func(i int) error {
		d := differences[i]
		if d.State == Orphaned {
			return nil
		}
		path := filepath.Join(dir, d.Path)
		return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(script.Marked(d.Text)), 0o666))
	})
}
