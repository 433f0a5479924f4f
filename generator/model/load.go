package model

import (
	"io/fs"
	"iter"
	"maps"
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
		folder: folder, folderName: folderName, project: &Project{}, undecoded: map[string]bool{},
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
	for _, f := range l.files {
		root := place{file: f}
		for name, spec := range sorted(f.spec.Lookup) {
			l.addLookup(name, spec, root.key("lookup").key(name))
		}
		for name, spec := range sorted(f.spec.Source) {
			l.addSource(name, spec, root.key("source").key(name))
		}
	}
	// If a file did not parse, every name that it declares would be reported as unknown.
	if !allParsed {
		return nil, l.err()
	}
	for _, link := range l.links {
		link()
	}
	for _, f := range l.files {
		for name, spec := range sorted(f.spec.Target) {
			l.addTarget(name, spec, place{file: f}.key("target").key(name))
		}
	}
	slices.SortFunc(l.project.Tables, func(a, b *Table) int { return strings.Compare(a.ID(), b.ID()) })
	slices.SortFunc(l.project.Lookups, func(a, b *Lookup) int { return strings.Compare(a.Name, b.Name) })
	l.resolveVault()
	for i := 0; i < len(l.later); i++ {
		l.later[i]()
	}
	l.addSets()
	l.order()
	l.inheritUntracked()
	l.maskColumns()
	l.addAssertions()
	l.addTests()
	l.checkVariables()
	if err := l.err(); err != nil {
		return nil, err
	}
	for _, f := range l.files {
		f.tree, f.offsets = nil, nil // only messages read them, and the entities would keep them in memory
	}
	return l.project, nil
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
