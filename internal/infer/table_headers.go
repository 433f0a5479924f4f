package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

// draftHeader finds or adds the column for a header. One that differs only in punctuation from that of an earlier file is an alias.
func (p *Proposal) draftHeader(t *table, names []string, number int, uses map[string]int) *sampledColumn {
	key, name, last := ingest.HeaderKey(names...), Name(strings.Join(names, " ")), len(names)-1
	from := strings.TrimSpace(names[last])
	if isPseudoField.MatchString(from) {
		from = " " + from
	}
	c := slice.Find(t.sample.columns, func(c *sampledColumn) bool { return c.number == number && slices.Contains(c.keys, key) })
	if c == nil && last == 0 && uses[key] < 2 && name != "" {
		if c = slice.Find(t.sample.columns, func(c *sampledColumn) bool {
			return c.keys != nil && bareName(c.name) == bareName(name) && uses[c.keys[0]] == 0 && c.files <= t.files
		}); c != nil {
			c.keys, c.drafted.Aliases = append(c.keys, key), append(c.drafted.Aliases, from)
		}
	}
	if c == nil {
		c = p.draft(t, name, model.Column{From: from, Placement: model.Placement{Groups: names[:last]}})
		c.keys, c.number = []string{key}, number
	}
	if c.files++; uses[key] > 1 && key == c.keys[0] {
		c.drafted.From = from + "#" + strconv.Itoa(number)
	}
	return c
}

// describePlace says where the column is, once all files are known.
func (c *sampledColumn) describePlace(files int) {
	switch d := c.drafted; {
	case d.Position > 0:
		c.set("from", strconv.Itoa(d.Position))
	case d.Span != model.Span{}:
		c.set("from", quote(d.Span.String()))
	case len(d.Groups) > 0:
		c.set("from", quoteList(append(slices.Clone(d.Groups), d.From)))
	case !d.Unpivoted && ingest.HeaderKey(c.name) != ingest.HeaderKey(d.From):
		c.set("from", quote(d.From))
	}
	if c.drafted.Aliases != nil {
		c.explain("aliases", quoteList(c.drafted.Aliases), "taken for the same column, which some files spell like this")
	}
	if c.number > 1 {
		c.explain("optional", "true", "the header repeats, and a file may have it less often; further ones are not read")
	} else if c.keys != nil && c.files < files {
		c.explain("optional", "true", "some files lack it; if it was renamed, make one column with aliases")
	}
	c.drafted.Optional = c.drafted.Optional || c.setting("optional") != ""
}

// isPseudoField matches the headers that `from` would mistake for #file and the like, unless a blank is put before them.
var isPseudoField = regexp.MustCompile(`^\s*#(file|ordinal|sheet|cell\()`)
