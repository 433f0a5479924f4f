package model

import (
	"bytes"
	"errors"
	"io/fs"
	"reflect"
	"regexp"

	"github.com/etlgen/etlgen/generator/tsql"
)

var validPrefix = regexp.MustCompile(`^([A-Za-z]\w{0,29})?$`)

// ParsePrefix checks a schema prefix, which may be empty.
func ParsePrefix(text string) (tsql.Prefix, error) {
	if !validPrefix.MatchString(text) {
		return "", errors.New("must start with a letter and have at most 30 characters from A-Z, a-z, 0-9 and _, as in fin_")
	}
	return tsql.Prefix(text), nil
}

// readSettings takes the one [project] section of the files.
func (l *loader) readSettings() {
	var first *place
	for _, f := range l.files {
		spec, at := f.spec.Project, place{file: f}.key("project")
		if spec == nil {
			continue
		}
		if first != nil {
			l.errorf(at, "%s already has this section; keep one", l.where(*first))
			continue
		}
		first = &at
		var err error
		l.project.Prefix, err = ParsePrefix(spec.SchemaPrefix)
		l.check(err, at.key("schema_prefix"))
		l.declareVariables(spec.Variables, at.key("variables"))
		l.project.specs["project"] = reflect.ValueOf(spec)
	}
}

// LoadPrefix reads only the schema prefix of a project, for the commands that need no other metadata.
// It fails on the mistakes that could hide the prefix, and on no others.
func LoadPrefix(folder fs.FS, folderName string) (tsql.Prefix, error) {
	l := newLoader(folder, folderName)
	files, err := l.listFiles()
	if err != nil {
		return "", err
	}
	for _, f := range files {
		if f.text, err = l.readText(f.name); err == nil && mayHaveSettings(f.text) {
			err = f.parse()
		}
		if syntax, ok := errors.AsType[syntaxError](err); ok {
			l.report(f.name, syntax.line, syntax.message)
		} else if err != nil {
			return "", err
		} else if section, ok := f.tree["project"]; ok {
			l.files = append(l.files, f)
			l.decode(section, reflect.ValueOf(&f.spec.Project).Elem(), nil, place{file: f}.key("project"))
		} else if bytes.Contains(f.text, []byte("schema_prefix")) {
			l.decode(f.tree, reflect.ValueOf(&f.spec).Elem(), nil, place{file: f}) // reports a misplaced key
		}
	}
	l.readSettings()
	return l.project.Prefix, l.err()
}

func mayHaveSettings(text []byte) bool {
	return bytes.Contains(text, []byte("project")) || bytes.Contains(text, []byte("schema_prefix"))
}
