package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// headed is a column that is found by its header.
type headed struct {
	*sampledColumn
	drafted *model.Column
	keys    []string // of its header and its aliases
	name    string   // of the first of them, in letters and digits
	number  int      // among the columns of a file that have this header
	files   int      // that have it
}

// draftHeader finds or adds the column for a header. One that differs only in punctuation from that of an earlier file is an alias.
func (p *Proposal) draftHeader(t *table, names []string, number int, uses map[string]int) *sampledColumn {
	key, name, last := ingest.HeaderKey(names...), Name(strings.Join(names, " ")), len(names)-1
	from := strings.TrimSpace(names[last])
	if isPseudoField.MatchString(from) {
		from = " " + from
	}
	bare := bareName(name)
	i := slices.IndexFunc(t.headed, func(h *headed) bool { return h.number == number && slices.Contains(h.keys, key) })
	if i < 0 && last == 0 && uses[key] < 2 && bare != "" {
		if i = slices.IndexFunc(t.headed, func(h *headed) bool { return h.name == bare && uses[h.keys[0]] == 0 && h.files <= t.files }); i >= 0 {
			t.headed[i].keys, t.headed[i].drafted.Aliases = append(t.headed[i].keys, key), append(t.headed[i].drafted.Aliases, from)
		}
	}
	if i < 0 {
		c := p.addColumn(cmp.Or(name, "Column"+strconv.Itoa(len(p.columns)+1)))
		sampled := t.addColumn(c, model.Column{From: from, Placement: model.Placement{Groups: names[:last]}})
		i, t.headed = len(t.headed), append(t.headed, &headed{sampled, t.draft.Columns[len(t.draft.Columns)-1], []string{key}, bare, number, 0})
	}
	h := t.headed[i]
	if h.files++; uses[key] > 1 && key == h.keys[0] {
		h.drafted.From = from + "#" + strconv.Itoa(number)
	}
	return h.sampledColumn
}

// describe says where the column is, once all files are known.
func (h *headed) describe(files int) {
	if d := h.drafted; len(d.Groups) > 0 {
		h.set("from", quoteList(append(slices.Clone(d.Groups), d.From)))
	} else if ingest.HeaderKey(h.column.name) != ingest.HeaderKey(d.From) {
		h.set("from", quote(d.From))
	}
	if h.drafted.Aliases != nil {
		h.explain("aliases", quoteList(h.drafted.Aliases), "taken for the same column, which some files spell like this")
	}
	if h.drafted.Optional = h.number > 1 || h.files < files; h.number > 1 {
		h.explain("optional", "true", "the header repeats, and a file may have it less often; further ones are not read")
	} else if h.drafted.Optional {
		h.explain("optional", "true", "some files lack it; if it was renamed, make one column with aliases")
	}
}

// isPseudoField matches the headers that `from` would mistake for #file and the like, unless a blank is put before them.
var isPseudoField = regexp.MustCompile(`^\s*#(file|ordinal|sheet|cell\()`)
