package infer

import (
	"cmp"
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
	leftOut []string
	blocks  []*Proposal // the set, if there are several sources, and then those
}

func (s *Set) String() string {
	text := strings.Join(slice.Map(s.blocks, (*Proposal).String), "\n")
	if s.leftOut != nil {
		return comment("Left out, because they are no tables: "+quoteList(s.leftOut)) + "\n\n" + text
	}
	return text
}

// part is a file of a folder, a member of an archive, or a sheet.
type part struct {
	file          Input
	member, sheet string
	header        string // equal for the parts of one table
}

func (p part) path() string { return path.Join(p.file.Path, p.member) }

// Deliveries proposes a source from files, or a set if they are archives, workbooks or a folder of several tables.
// Without a name, the files give it one. Only Encoding, Separator, Sheet, Members and MaxUnpackedMB of source are used.
func Deliveries(files []Input, name string, source model.Source) (*Set, error) {
	in, s := newDeliveries(files, source), &Set{}
	head := &Proposal{section: "set", name: cmp.Or(name, in.pattern.sourceName, "Source")}
	all, err := findParts(in)
	if err != nil {
		return nil, err
	}
	tables, names := s.group(all)
	if len(tables) == 1 && s.leftOut == nil || len(tables) == 0 {
		p, err := in.propose(head.name)
		return &Set{blocks: []*Proposal{p}}, err
	}
	taken := &Proposal{}
	if len(tables) == 1 {
		names[0] = head.name
	} else {
		taken.addColumn(head.name)
	}
	for i, table := range tables {
		names[i] = taken.addColumn(cmp.Or(names[i], "Source")).name
		p, err := proposeTable(names[i], table, all, source)
		if err != nil {
			return nil, err
		}
		s.blocks = append(s.blocks, p)
	}
	if findReferences(s.blocks); len(tables) > 1 {
		head.set("sources", quoteList(names), "they are taken together or not at all")
		head.takeOver(s.blocks)
		s.blocks = slices.Insert(s.blocks, 0, head)
	}
	return s, nil
}

// takeOver moves to a set the files that all of its sources share, and parts, on which they must agree.
func (p *Proposal) takeOver(sources []*Proposal) {
	for _, source := range sources {
		for _, own := range slices.Clone(source.settings) {
			isShared := !slices.ContainsFunc(sources, func(other *Proposal) bool { return !slices.Contains(other.settings, own) })
			if own.key != "parts" && (own.key != "files" || !isShared) {
				continue
			}
			p.settings = append(p.settings, own)
			for _, other := range sources {
				other.settings = slices.DeleteFunc(other.settings, func(s setting) bool { return s == own })
			}
		}
	}
}

// proposeTable reads the parts of one table.
func proposeTable(name string, table, all []part, source model.Source) (p *Proposal, err error) {
	files := slices.Compact(slice.Map(table, func(p part) Input { return p.file }))
	if source.Sheet = cmp.Or(table[0].sheet, source.Sheet); table[0].member != "" {
		beside := slice.Filter(all, func(p part) bool { return slices.Contains(files, p.file) })
		if source.Members, err = membersPattern(table, beside); err != nil {
			return nil, err
		}
	}
	return newDeliveries(files, source).propose(name)
}

var notData = regexp.MustCompile(`(?i)(^|/)(readme|licen[cs]e)[^/]*$|\.(md|pdf|html?|docx?|xsd|png|jpg)$`)

// findParts reads the headers. What is no table has none.
func findParts(in deliveries) (parts []part, err error) {
	for i := 0; i < len(in.files) && err == nil; i++ {
		err = deliveries{files: in.files[i : i+1], source: in.source}.each(nil, func(f *ingest.File) error {
			found, err := partsOf(f, part{file: in.files[i], member: f.Member}, in.source)
			parts = append(parts, found...)
			return err
		})
	}
	return parts, err
}

// partsOf gives an unpacked file its header, or splits it into its sheets.
func partsOf(f *ingest.File, p part, source model.Source) ([]part, error) {
	if notData.MatchString(p.path()) {
		return []part{p}, nil
	}
	if p.header = string(documentFormat(f)); p.header != "" {
		return []part{p}, nil
	}
	d, err := guessDialect(f, source)
	if err != nil {
		return nil, err
	}
	if p.header = headerID(guessHeader(d.grid)); p.path() != "" || source.Sheet != "" || len(d.others) == 0 {
		return []part{p}, nil
	}
	return slice.Map(append([]*ingest.Grid{d.grid}, d.others...), func(g *ingest.Grid) part {
		if width, _ := ingest.CommonWidth(g.Head); width < 2 {
			return part{file: p.file, sheet: g.Sheet}
		}
		return part{file: p.file, sheet: g.Sheet, header: headerID(guessHeader(g))}
	}), nil
}

// group finds the tables. Parts are one table if all have the same header, and otherwise if they have the same name.
func (s *Set) group(all []part) (tables [][]part, names []string) {
	headers := map[string]bool{}
	for _, p := range all {
		if name := cmp.Or(p.sheet, p.path()); p.header == "" && !slices.Contains(s.leftOut, name) {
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
	for _, step := range slices.Backward(strings.Split(p.path(), "/")) {
		if name := sourceName(step); name != "" && !strings.HasPrefix(step, "part-") && !strings.Contains(step, "=") {
			return name
		}
	}
	return ""
}

// membersPattern finds the most general pattern that matches the table's members and no others.
func membersPattern(table, all []part) (string, error) {
	whole := commonPath(slice.Map(table, func(p part) string { return p.member }))
	base := path.Base(whole)
	for _, pattern := range []string{withoutCounters(base), base, withoutCounters(whole), whole} {
		if !slices.ContainsFunc(all, func(p part) bool {
			return ingest.IsMember(model.Source{Members: pattern}, p.member) != slices.Contains(table, p)
		}) {
			return pattern, nil
		}
	}
	return "", fmt.Errorf("the archive has several tables, but no pattern tells %s from the rest; choose one with --members", table[0].member)
}
