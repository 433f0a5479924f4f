package model

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/etlgen/etlgen/generator/parallel"
)

// listFiles finds the TOML files, outside hidden folders.
func (l *loader) listFiles() (files []*file, err error) {
	err = fs.WalkDir(l.folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && strings.EqualFold(path.Ext(name), ".toml"):
			files = append(files, &file{name: name})
		}
		return nil
	})
	return files, err
}

// readFiles parses and decodes the files. It reports whether all of them were valid TOML.
func (l *loader) readFiles() (allParsed bool, err error) {
	files, err := l.listFiles()
	if err != nil {
		return false, err
	}
	if len(files) == 0 {
		l.report(".", 1, "this folder has no .toml file; `etlgen init` starts a project")
	}
	// Each file has a loader of its own, so that they can be decoded in parallel.
	readers, failures := make([]*loader, len(files)), make([]error, len(files))
	_ = parallel.For(len(files), func(i int) error {
		readers[i] = newLoader(l.folder, l.folderName)
		failures[i] = readers[i].readFile(files[i])
		return nil
	})
	if err := cmp.Or(failures...); err != nil {
		return false, err
	}
	for _, r := range readers {
		l.files, l.problems = append(l.files, r.files...), append(l.problems, r.problems...)
		maps.Copy(l.undecoded, r.undecoded)
	}
	return len(l.files) == len(files), nil
}

// readFile decodes a file and adds it to the files. A syntax error is reported, not returned.
func (l *loader) readFile(f *file) (err error) {
	if f.text, err = l.readText(f.name); err == nil {
		err = f.parse()
	}
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		l.report(f.name, syntax.Position.Line, syntax.Message)
		return nil
	}
	if err == nil {
		l.files = append(l.files, f)
		l.decode(f.tree, reflect.ValueOf(&f.spec).Elem(), nil, place{file: f})
	}
	return err
}

// readText reads a file as UTF-8, or as its byte-order mark says, with LF line ends.
func (l *loader) readText(name string) ([]byte, error) {
	raw, err := fs.ReadFile(l.folder, name)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) {
			return nil, toml.ParseError{Message: "this line is not UTF-8; save the file as UTF-8", Position: toml.Position{Line: i + 1}}
		}
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}
