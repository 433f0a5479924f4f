// Package infer proposes metadata from a real file or table.
package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// Proposal is a source or a target. It prints as TOML.
type Proposal struct {
	section, name string
	notes         []string
	settings      []setting
	columns       []*column
	sample        *sample // of a source that was proposed from files
	key           key
}

// setting is a TOML key and its value, with a comment for the user.
type setting struct{ key, value, note string }

type column struct {
	name, sqlType string
	settings      []setting
	notes         []string
}

func (p *Proposal) set(key, value, note string) {
	p.settings = append(p.settings, setting{key, value, note})
}

// setText sets a key unless its text is empty.
func (p *Proposal) setText(key, text string) {
	if text != "" {
		p.set(key, quote(text), "")
	}
}

func (p *Proposal) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (c *column) set(key, value string) { c.explain(key, value, "") }

// explain adds a setting with a comment. Every setting that changes or drops a value needs one.
func (c *column) explain(key, value, note string) {
	c.settings = append(c.settings, setting{key, value, note})
}

// setting is empty for a key that is not set.
func (c *column) setting(key string) string {
	return slice.Find(c.settings, func(s setting) bool { return s.key == key }).value
}

func (c *column) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (p *Proposal) String() string {
	var b strings.Builder
	for _, note := range p.notes {
		b.WriteString(comment(note) + "\n")
	}
	fmt.Fprintf(&b, "[%s.%s]\n", p.section, bareOrQuoted(p.name))
	for _, s := range p.settings {
		b.WriteString(strings.TrimSpace(s.key+" = "+s.value+"  "+comment(s.note)) + "\n")
	}
	if p.columns == nil {
		return b.String()
	}
	b.WriteString("columns = [\n")
	for _, c := range p.columns {
		notes := slices.Clone(c.notes)
		for _, s := range c.settings {
			if s.note != "" {
				notes = append(notes, s.key+": "+s.note)
			}
		}
		for _, note := range notes {
			b.WriteString("  " + comment(note) + "\n")
		}
		fmt.Fprintf(&b, "  { name = %s, %s },\n", quote(c.name), declared{sqlType: c.sqlType, settings: c.settings})
	}
	return b.String() + "]\n"
}
