package laws

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// dice draws from a seed.
type dice struct{ *rand.Rand }

func newDice(seed, stream int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), uint64(stream)))} }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// kind is what a source's deliveries mean, as its lines of metadata.
type kind string

const (
	full         kind = "delivery = 'full'\nkey = 'Id'"
	delta        kind = "delivery = 'delta'\nkey = 'Id'"
	scoped       kind = "delivery = 'full'\nkey = 'Id'\nscope = 'Region'"
	feed         kind = "delivery = 'delta'\nkey = 'Id'\nchanges = { operation = 'Op', delete = ['D'], at = 'ChangedAt' }"
	keylessFull  kind = "delivery = 'full'\nkey = []"
	keylessDelta kind = "delivery = 'delta'\nkey = []"
	appending    kind = "delivery = 'append'"
)

// source is a drawn source. All have the same columns; see row.
type source struct {
	name                            string
	kind                            kind
	parent                          string // the source that it references, if any
	json, scd1, untracked, typesAll bool
	isPart                          bool // its folder gives the region
	hasExtraColumn, hasWholeAmount  bool // what a migration has changed
}

func (s source) isKeyed() bool { return strings.Contains(string(s.kind), "key = 'Id'") }
func (s source) isFull() bool  { return strings.Contains(string(s.kind), "'full'") }

// supplier is the sources whose files come together.
type supplier struct {
	sources []int // indexes in design.sources
	bond    bond
	inParts bool // it writes a folder for each date, with a folder for each region in it, and a marker
}

// bond is what makes one delivery of several sources.
type bond int

const (
	alone bond = iota
	sharedDocument
	set
)

// design is a drawn project: customers, their orders, perhaps the orders' lines, and what reads them.
type design struct {
	sources   []source
	suppliers []supplier
	undated   bool // the files' names have no date, and run --as-of gives them one
	readers   []project
}

func drawDesign(d dice) design {
	p := design{undated: d.chance(15)}
	p.sources = []source{drawSource(d, "Customer", source{}, full, full, full, delta, scoped, feed)}
	p.sources = append(p.sources, drawSource(d, "Order", p.sources[0], full, full, delta, delta, delta, scoped, feed))
	p.suppliers = []supplier{{sources: []int{0}}, {sources: []int{1}}}
	if d.chance(60) {
		line := drawSource(d, "Line", p.sources[1], full, scoped, keylessFull, keylessDelta, keylessDelta, appending, appending)
		p.sources = append(p.sources, line)
		if d.chance(30) && line.kind != appending {
			p.sources[1].json, p.sources[2].json = true, true
			p.suppliers[1] = supplier{sources: []int{1, 2}, bond: sharedDocument}
		} else {
			p.suppliers = append(p.suppliers, supplier{sources: []int{2}})
		}
	}
	if d.chance(30) && p.suppliers[1].bond == alone {
		p.suppliers = slices.Replace(p.suppliers, 0, 2, supplier{sources: []int{0, 1}, bond: set})
	}
	p.readers = drawReaders(d, p.sources)
	return p
}

func drawSource(d dice, name string, parent source, kinds ...kind) source {
	s := source{name: name, kind: oneOf(d, kinds...), json: d.chance(20), untracked: d.chance(40)}
	// A keyless full delivery is refused if one of its rows has to wait.
	if d.chance(75) && s.kind != keylessFull {
		s.parent = parent.name
	}
	if s.isKeyed() && s.kind != feed {
		s.scd1, s.typesAll = d.chance(20), d.chance(25)
	}
	s.untracked = s.untracked && !s.scd1 && s.kind != appending
	return s
}

// withParts lets so many of the first suppliers deliver in parts.
func (p design) withParts(count int) design {
	for i := range min(count, len(p.suppliers)) {
		from := &p.suppliers[i]
		from.inParts = !p.undated && from.bond != sharedDocument && p.sources[from.sources[0]].kind != appending
	}
	return p
}

// changed returns the design with one source replaced.
func (p design) changed(index int, s source) design {
	p.sources = slices.Clone(p.sources)
	p.sources[index] = s
	return p
}

func (p design) project() project {
	all := project{metadata: "[defaults]\nmax_deleted_percent = 100\n\n", tables: []string{
		"CREATE SCHEMA dw",
		"CREATE TABLE dbo.Banned (Word varchar(9)); INSERT INTO dbo.Banned VALUES ('rude')",
	}}
	var parts []project
	for _, from := range p.suppliers {
		var names []string
		for _, index := range from.sources {
			parts = append(parts, p.describe(p.sources[index], from))
			names = append(names, p.sources[index].name)
		}
		if from.bond == set {
			parts = append(parts, project{metadata: "[set.Shop]\nsources = ['" + strings.Join(names, "', '") + "']"})
		}
	}
	for _, part := range append(parts, p.readers...) {
		all.metadata += strings.TrimSpace(part.metadata) + "\n\n"
		all.tables, all.views = append(all.tables, part.tables...), append(all.views, part.views...)
	}
	return all
}

func (p design) describe(s source, from supplier) project {
	first := p.sources[from.sources[0]]
	files := fmt.Sprintf("files = '%s_%s*'", s.name, when(!p.undated, "{yyyyMMdd}"))
	if from.inParts {
		files = "files = '" + s.name + "/{yyyyMMdd}/Region=*/*'\nparts = true\nready = '_SUCCESS'"
	}
	if from.bond == sharedDocument && s.name != first.name {
		files = "document = '" + first.name + "'"
	}
	references := when(s.parent != "", ", references = '"+s.parent+"'")
	lines := []string{
		"[source." + s.name + "]", string(s.kind), files,
		when(s.json, "format = 'json'\nrows = ['$."+s.name+"']"), when(s.scd1, "history = 'scd1'"), when(s.typesAll, "skip_unchanged = false"),
		"check = [{ name = 'Banned', where = '[Note] IN (SELECT Word FROM dbo.Banned)', message = 'The note is banned.' }]",
		"columns = [",
		"  { name = 'Id', type = 'int' },",
		"  { name = 'Region', type = 'char(1)' },",
		"  { name = 'Parent', type = 'int'" + references + " },",
		"  { name = 'Agent', type = 'int', may_be_empty = true" + references + " },",
		"  { name = 'Day', type = 'date' },",
		"  { name = 'Amount', type = 'decimal(9,2)'" + when(!s.hasWholeAmount, ", divide_by = 100") + " },",
		"  { name = 'Note', type = 'varchar(9)'" + when(s.untracked, ", track_changes = false") + " },",
		when(s.kind == feed, "  { name = 'Op', type = 'char(1)' },\n  { name = 'ChangedAt', type = 'datetime2(0)' },"),
		when(s.hasExtraColumn, "  { name = 'Extra', type = 'int'"+when(!s.isKeyed(), ", track_changes = false")+" },"),
		"]",
	}
	columns := "SELECT Id, Region, Parent, Agent, Amount, Note" + when(s.hasExtraColumn, ", Extra")
	return project{
		metadata: strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"),
		views: []view{
			{"T2." + s.name, columns + ", _ValidFrom, _ValidTill, _IsDeleted FROM T2.[" + s.name + "]"},
			{"T1." + s.name + "_Rejected", columns + " FROM T1." + s.name + "_Rejected WHERE _State = 'open'"},
		},
	}
}
