package model

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	for _, f := range files {
		if err := l.readFile(f); err != nil {
			return false, err
		}
	}
	return len(l.files) == len(files), nil
}

// readFile decodes a file and adds it to the files. A syntax error is reported, not returned.
func (l *loader) readFile(f *file) (err error) {
	if f.text, err = l.readText(f.name); err == nil {
		err = f.parse()
	}
	if syntax, ok := errors.AsType[syntaxError](err); ok {
		l.report(f.name, syntax.line, syntax.message)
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
			return nil, syntaxError{i + 1, "this line is not UTF-8; save the file as UTF-8"}
		}
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}
