package model

import (
	"io/fs"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// loader holds what is known while a project is read.
type loader struct {
	folder     fs.FS
	folderName string // as messages show it
	files      []*file
	problems   Problems
	undecoded  map[string]bool // places whose value was missing or of the wrong kind

	project   *Project
	defaults  map[string]*defaultsSpec // by folder
	entities  map[string]*Entity       // by lower-case ID
	tables    map[*Entity]*Table
	objects   map[string]*Entity // the owner of each database object, by lower-case plain name
	links     []func()           // steps that resolve the references of sources, which the paths of targets follow
	later     []func()           // steps that must wait until every table is known
	preferred []edge             // dependencies that hold unless they close a cycle
	readings  []edge             // from the SQL that names a table of the user's to the target that loads it
}

func newLoader(folder fs.FS, folderName string) *loader {
	return &loader{
		folder: folder, folderName: folderName, project: &Project{specs: map[string]reflect.Value{}}, undecoded: map[string]bool{},
		defaults: map[string]*defaultsSpec{}, entities: map[string]*Entity{}, tables: map[*Entity]*Table{}, objects: map[string]*Entity{},
	}
}

// Load reads all .toml files under a folder as one project. Messages put folderName before each file's name.
// Mistakes in the metadata are returned as Problems.
func Load(folder fs.FS, folderName string) (*Project, error) {
	l := newLoader(folder, folderName)
	allParsed, err := l.readFiles()
	if err != nil {
		return nil, err
	}
	l.readSettings()
	l.collectDefaults()
	eachDeclared(l, "lookup", func(f *fileSpec) map[string]*lookupSpec { return f.Lookup }, l.addLookup)
	eachDeclared(l, SourceKind, func(f *fileSpec) map[string]*sourceSpec { return f.Source }, l.addSource)
	// If a file did not parse, every name that it declares would be reported as unknown.
	if !allParsed {
		return nil, l.err()
	}
	for _, link := range l.links {
		link()
	}
	eachDeclared(l, TargetKind, func(f *fileSpec) map[string]*targetSpec { return f.Target }, l.addTarget)
	l.resolveVault()
	for i := 0; i < len(l.later); i++ {
		l.later[i]()
	}
	l.addSets()
	l.order()
	l.maskColumns()
	eachDeclared(l, AssertionKind, func(f *fileSpec) map[string]*assertionSpec { return f.Assert }, l.addAssertion)
	eachDeclared(l, testKind, func(f *fileSpec) map[string]*testSpec { return f.Test }, l.addTest)
	l.checkVariables()
	if err := l.err(); err != nil {
		return nil, err
	}
	for _, f := range l.files {
		f.tree, f.offsets = nil, nil // only messages read them, and the entities would keep them in memory
	}
	return l.project, nil
}

// eachDeclared adds what the files declare under one kind, such as each [source.Name], unless its name is taken.
// It goes in the order of the names, so that moving a declaration to another file changes nothing.
func eachDeclared[Spec any](l *loader, kind Kind, section func(*fileSpec) map[string]*Spec, add func(string, *Spec, place)) {
	specs, taken := map[string]*Spec{}, map[string]place{}
	for _, f := range l.files {
		for name, spec := range sorted(section(&f.spec)) {
			at := place{file: f}.key(string(kind)).key(name)
			l.checkName(name, at)
			if first, isTaken := taken[strings.ToLower(name)]; isTaken {
				l.errorf(at, "%s already declares %s (names ignore letter case); rename one", l.where(first), first)
				continue
			}
			taken[strings.ToLower(name)], specs[name] = at, spec
		}
	}
	for name, spec := range sorted(specs) {
		add(name, spec, taken[strings.ToLower(name)])
		if kind != testKind {
			l.project.specs[string(kind)+"."+name] = reflect.ValueOf(spec)
		}
	}
}

// sorted walks a section of a file in the order of its names.
func sorted[V any](section map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, name := range slices.Sorted(maps.Keys(section)) {
			if !yield(name, section[name]) {
				return
			}
		}
	}
}
