package model

import (
	"bytes"
	"strconv"
	"strings"
)

// file is one TOML file.
type file struct {
	name    string
	text    []byte
	tree    map[string]any
	spec    fileSpec
	offsets map[string]int // in the text, by path
}

// place is a value in a file.
type place struct {
	file     *file
	parent   *place
	name     string
	position int // from 1 in a list, else 0
	depth    int
}

func (p place) key(name string) place {
	return place{file: p.file, parent: &p, name: name, depth: p.depth + 1}
}
func (p place) index(i int) place {
	return place{file: p.file, parent: &p, position: i + 1, depth: p.depth + 1}
}

func (p place) path() string {
	if p.parent == nil {
		return p.file.name
	}
	return p.parent.path() + "\x00" + p.name + "\x00" + strconv.Itoa(p.position)
}

func (p place) value() any {
	if p.parent == nil {
		return p.file.tree
	}
	switch outer := p.parent.value().(type) {
	case map[string]any:
		return outer[p.name]
	case []any:
		if 0 < p.position && p.position <= len(outer) {
			return outer[p.position-1]
		}
	}
	return nil
}

// entity is the place of the source, target or other section that contains this one.
func (p place) entity() place {
	for p.depth > 2 {
		p = *p.parent
	}
	return p
}

// isSet reports whether the file has a value here.
func (p place) isSet() bool { return p.value() != nil }

// String formats the place as source.Customer.columns[Name].type.
func (p place) String() string {
	switch {
	case p.parent == nil:
		return ""
	case p.position == 0:
		return strings.TrimPrefix(p.parent.String()+"."+oneLine(p.name), ".")
	}
	item, isTable := p.value().(map[string]any)
	if name, isName := p.value().(string); isName && p.parent.name == "columns" && p.depth == 4 {
		item, isTable = map[string]any{"name": name}, true
	}
	if !isTable {
		return p.parent.String()
	}
	if name, ok := item["name"].(string); ok {
		return p.parent.String() + "[" + oneLine(name) + "]"
	}
	return p.parent.String() + "[" + strconv.Itoa(p.position) + "]"
}

func oneLine(name string) string { return strings.Trim(strconv.Quote(name), `"`) }

// line is the line of the value or, if that is missing, of the table that should contain it.
func (p place) line() int {
	for at := &p; at != nil; at = at.parent {
		if offset, ok := p.file.offsets[at.path()]; ok {
			return 1 + bytes.Count(p.file.text[:offset], []byte("\n"))
		}
	}
	return 1
}
