package infer

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Set is the sources of one delivery. It prints as TOML, and a single source as just that.
type Set struct {
	name    string
	files   filePattern // empty for a folder
	leftOut []string
	sources []*Proposal
}

func (s *Set) String() string {
	var parts, names []string
	if s.leftOut != nil {
		parts = append(parts, comment("Left out, because they are no tables: "+quoteList(s.leftOut))+"\n")
	}
	for _, p := range s.sources {
		names = append(names, p.name)
	}
	if len(s.sources) > 1 {
		head := &Proposal{section: "set", name: s.name}
		if head.set("sources", quoteList(names), "they are taken together or not at all"); s.files.text != "" {
			s.files.describe(head)
		} else if s.files.hasParts {
			head.set("parts", "true", partsNote)
		}
		parts = append(parts, head.String())
	}
	for _, p := range s.sources {
		parts = append(parts, p.String())
	}
	return strings.Join(parts, "\n")
}

// part is a file in an archive or a folder, or a sheet.
type part struct {
	path, sheet string
	header      string // equal for the parts of one table
}

// Deliveries proposes a source from files, or a set if they are archives or workbooks of several tables.
// The files of a folder have their path as their Member.
func Deliveries(files []*ingest.File, name string, source model.Source) (*Set, error) {
	in := newDeliveries(files, source)
	s := &Set{name: cmp.Or(name, in.pattern.sourceName, "Source")}
	all, err := findParts(in)
	if err != nil {
		return nil, err
	}
	tables, names := s.group(all)
	if len(tables) == 1 && s.leftOut == nil || len(tables) == 0 {
		p, err := Files(files, s.name, source)
		return &Set{sources: []*Proposal{p}}, err
	}
	taken := &Proposal{}
	if len(tables) == 1 {
		names = []string{s.name}
	} else if taken.addColumn(s.name); files[0].Member == "" {
		s.files = in.pattern
	}
	for i, table := range tables {
		p, err := in.propose(taken.addColumn(cmp.Or(names[i], "Source")).name, table, all)
		if err != nil {
			return nil, err
		}
		p.settings = slices.DeleteFunc(p.settings, func(own setting) bool {
			s.files.hasParts = s.files.hasParts || own.key == "parts"
			return own.key == "files" && s.files.text != "" || own.key == "parts" && len(tables) > 1
		})
		s.sources = append(s.sources, p)
	}
	findReferences(s.sources)
	return s, nil
}

// propose reads one of the tables.
func (d deliveries) propose(name string, table, all []part) (p *Proposal, err error) {
	files := slices.DeleteFunc(slices.Clone(d.files), func(f *ingest.File) bool {
		return f.Member != "" && !slices.ContainsFunc(table, func(p part) bool { return strings.HasPrefix(p.path+"/", f.Member+"/") })
	})
	if d.source.Sheet = cmp.Or(table[0].sheet, d.source.Sheet); table[0].path != "" && files[0].Member == "" {
		if d.source.Members, err = membersPattern(table, all); err != nil {
			return nil, err
		}
	}
	p, err = Files(files, name, d.source)
	if failed, ok := errors.AsType[FileError](err); ok {
		err = FileError{slices.Index(d.files, files[failed.Index]), failed.Err}
	}
	return p, err
}

var notData = regexp.MustCompile(`(?i)(^|/)(readme|licen[cs]e)[^/]*$|\.(md|pdf|html?|docx?|xsd|png|jpg)$`)

// findParts reads the headers. What is no table has none.
func findParts(in deliveries) (parts []part, err error) {
	err = in.each(nil, func(f *ingest.File) error {
		if format := documentFormat(f); notData.MatchString(f.Member) {
			parts = append(parts, part{path: f.Member})
			return nil
		} else if format != "" {
			parts = append(parts, part{path: f.Member, header: string(format)})
			return nil
		}
		d, err := guessDialect(f, in.source)
		if err != nil {
			return err
		}
		grids := []*ingest.Grid{d.grid}
		if f.Member == "" && in.source.Sheet == "" {
			grids = append(grids, d.others...)
		}
		for _, g := range grids {
			p := part{path: f.Member, header: headerID(guessHeader(g))}
			if width, _ := ingest.CommonWidth(g.Head); len(grids) > 1 {
				if p.sheet = g.Sheet; width < 2 {
					p.header = ""
				}
			}
			parts = append(parts, p)
		}
		return nil
	})
	return parts, err
}

// group finds the tables. Parts are one table if all have the same header, and otherwise if they have the same name.
func (s *Set) group(all []part) (tables [][]part, names []string) {
	headers := map[string]bool{}
	for _, p := range all {
		if name := cmp.Or(p.sheet, p.path); p.header == "" && !slices.Contains(s.leftOut, name) {
			s.leftOut = append(s.leftOut, name)
		} else if p.header != "" {
			if !slices.Contains(names, p.table()) {
				tables, names = append(tables, nil), append(names, p.table())
			}
			i := slices.Index(names, p.table())
			tables[i], headers[p.header] = append(tables[i], p), true
		}
	}
	if len(headers) == 1 && (all[0].sheet == "" || s.leftOut == nil) {
		return [][]part{slices.Concat(tables...)}, names[:1]
	}
	return tables, names
}

// table is the part's name without numbers. Spark's part-00000.parquet is named by its folder.
func (p part) table() string {
	if p.sheet != "" {
		return Name(p.sheet)
	}
	for _, step := range slices.Backward(strings.Split(p.path, "/")) {
		if name := sourceName(step); name != "" && !strings.HasPrefix(step, "part-") && !strings.Contains(step, "=") {
			return name
		}
	}
	return ""
}

// membersPattern finds the most general pattern that matches the table's members and no others.
func membersPattern(table, all []part) (string, error) {
	whole := commonPath(slice.Map(table, func(p part) string { return p.path }))
	base := path.Base(whole)
	for _, pattern := range []string{withoutCounters(base), base, withoutCounters(whole), whole} {
		if !slices.ContainsFunc(all, func(p part) bool {
			return ingest.IsMember(model.Source{Members: pattern}, p.path) != slices.Contains(table, p)
		}) {
			return pattern, nil
		}
	}
	return "", fmt.Errorf("the archive has several tables, but no pattern tells %s from the others; choose one with --members", table[0].path)
}
