package ingest

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

// absent is the position of a column that the file does not have.
const absent = -1

// match is where a header has the declared columns.
type match struct {
	positions []int         // of each declared column
	aliases   map[int][]int // by column, the further positions at which its value may be
	inFolders map[int]Field // by column, the value of one that only a folder has
	found     int           // columns found by name
	missing   []string
	twice     string // a declared name that the header has more than once
}

// match looks for each column's whole header. Failing that, a single name may be the lowest of several.
func (m matcher) match(h Header) match {
	whole, lowest := map[string][]int{}, map[string][]int{}
	for position := range h.Cells {
		names := h.Names(position)
		key := HeaderKey(names...)
		whole[key] = append(whole[key], position)
		if len(names) > 1 {
			key = HeaderKey(names[len(names)-1])
			lowest[key] = append(lowest[key], position)
		}
	}
	find := func(key string) []int {
		if whole[key] != nil {
			return whole[key]
		}
		return lowest[key]
	}
	result := match{positions: declaredPositions(m.table), aliases: map[int][]int{}, inFolders: map[int]Field{}}
	for i, c := range m.table.Columns {
		var found []int
		for _, a := range m.addresses[i] {
			positions := find(a.key)
			if all := find(a.repeated); positions == nil && 0 < a.number && a.number <= len(all) {
				positions = all[a.number-1 : a.number]
			}
			if found = append(found, positions...); len(positions) > 1 {
				result.twice = a.label
			}
		}
		switch folder, inFolder := m.folderOf(i); {
		case len(found) > 0:
			if result.positions[i] = found[0]; len(found) > 1 {
				result.aliases[i] = found[1:]
			}
			result.found++
		case inFolder:
			result.inFolders[i] = Field{Text: folder.Value}
		case c.HasHeader() && !c.MayBeAbsent():
			result.missing = append(result.missing, m.addresses[i][0].label)
		}
	}
	return result
}

func (m match) isComplete() bool { return m.found > 0 && len(m.missing) == 0 }

// field is the value of the column i in a record: the first that is not blank.
func (m match) field(record Record, i int) Field {
	f := record.Field(m.positions[i])
	for _, position := range m.aliases[i] {
		if f.IsBlank() {
			f = record.Field(position)
		}
	}
	return f
}

// takes reports whether a declared column reads a position.
func (m match) takes(position int) bool {
	return slices.Contains(m.positions, position) || slices.Contains(slices.Concat(slices.Collect(maps.Values(m.aliases))...), position)
}

// matcher finds a table's columns in headers.
type matcher struct {
	table     *model.Table
	folders   []Folder
	addresses [][]address // of each column; none for one that is not found by its header
}

// address is a header under which a column is declared.
type address struct {
	label, key string
	repeated   string // of Labels#2, the key of Labels
	number     int    // and 2
}

var numberedHeader = regexp.MustCompile(`(?s)^(.*\S) ?#([1-9]\d{0,4})$`)

func newMatcher(t *model.Table, g *Grid) matcher {
	m := matcher{table: t, folders: g.Folders, addresses: make([][]address, len(t.Columns))}
	for i, c := range t.Columns {
		for _, name := range c.Addresses() {
			names := append(slices.Clone(c.Groups), name)
			a := address{label: label(names), key: HeaderKey(names...)}
			if parts := numberedHeader.FindStringSubmatch(a.key); parts != nil {
				a.repeated = parts[1]
				a.number, _ = strconv.Atoi(parts[2])
			}
			if c.HasHeader() {
				m.addresses[i] = append(m.addresses[i], a)
			}
		}
	}
	return m
}

// folderOf finds the innermost folder that is named like the column i.
func (m matcher) folderOf(i int) (Folder, bool) {
	for _, folder := range slices.Backward(m.folders) {
		if slices.ContainsFunc(m.addresses[i], func(a address) bool { return a.key == HeaderKey(folder.Name) }) {
			return folder, true
		}
	}
	return Folder{}, false
}

func declaredPositions(t *model.Table) []int {
	return slice.Map(t.Columns, func(c *model.Column) int {
		if c.CellRow > 0 {
			return absent
		}
		return c.Position - 1
	})
}
