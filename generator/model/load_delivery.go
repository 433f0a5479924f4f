package model

import (
	"path"
	"strings"
)

func (l *loader) setArrival(t *Table, spec *arrivalSpec, at place) {
	if _, err := path.Match(spec.Files, ""); err != nil || strings.Contains(spec.Files, "/") {
		l.errorf(at.key("files"), "must be a file name without a folder, in which * and ? stand for any characters")
	}
	t.Source.Files = spec.Files
}
