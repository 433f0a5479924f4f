// Package infer proposes metadata from a real file or table.
package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Proposal is a source or a target. It prints as TOML.
type Proposal struct {
	section, name string
	notes         []string
	settings      []setting
	columns       []*column
}

// setting is a key and its value in TOML, with what the reader should know about it.
type setting struct{ key, value, note string }

type column struct {
	name, sqlType string
	settings      []setting
	notes         []string
}

func (p *Proposal) set(key, value, note string) {
	p.settings = append(p.settings, setting{key, value, note})
}

func (p *Proposal) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (c *column) set(key, value string) {
	c.settings = append(c.settings, setting{key: key, value: value})
}

// setting is empty for a key that is not set.
func (c *column) setting(key string) string {
	if i := slices.IndexFunc(c.settings, func(s setting) bool { return s.key == key }); i >= 0 {
		return c.settings[i].value
	}
	return ""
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
	b.WriteString("columns = [\n")
	for _, c := range p.columns {
		for _, note := range c.notes {
			b.WriteString("  " + comment(note) + "\n")
		}
		fmt.Fprintf(&b, "  { name = %s, %s },\n", quote(c.name), inline(typeSettings(c.sqlType, c.settings)))
	}
	return b.String() + "]\n"
}

func typeSettings(sqlType string, more []setting) []setting {
	return append([]setting{{key: "type", value: quote(sqlType)}}, more...)
}

func inline(settings []setting) string {
	pairs := make([]string, len(settings))
	for i, s := range settings {
		pairs[i] = s.key + " = " + s.value
	}
	return strings.Join(pairs, ", ")
}

// hoist moves a setting to the table if every column that it could affect has the same value for it.
func (p *Proposal) hoist(key string, affects func(*column) bool) {
	var values []string
	for _, c := range p.columns {
		if value := c.setting(key); value != "" {
			values = append(values, value)
		} else if affects(c) {
			return
		}
	}
	if len(values) < 2 || len(slices.Compact(values)) > 1 {
		return
	}
	p.set(key, values[0], "")
	for _, c := range p.columns {
		c.settings = slices.DeleteFunc(c.settings, func(s setting) bool { return s.key == key })
	}
}

func comment(text string) string {
	if text == "" {
		return ""
	}
	return "# " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
}

// quote spells a TOML string, whose escapes are fewer than Go's.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\', r == '\t', r == '\n':
			escaped := strconv.Quote(string(r))
			b.WriteString(escaped[1 : len(escaped)-1])
		case r <= 0xFFFF && !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// literal spells a TOML string in single quotes, in which a backslash is itself, where that is possible.
func literal(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || !unicode.IsPrint(r) }) {
		return quote(text)
	}
	return "'" + text + "'"
}

func quoteList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

var (
	bareKey   = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	plainName = regexp.MustCompile(`^\pL[\pL\pN_]*$`)
)

func bareOrQuoted(key string) string {
	if bareKey.MatchString(key) {
		return key
	}
	return quote(key)
}

const longestName = 56 // bytes

// Name makes a name that needs no quotes in SQL from a header or a file's name. It may be empty.
func Name(text string) string {
	words := []string{norm.NFC.String(strings.TrimSpace(text))}
	if !plainName.MatchString(words[0]) || strings.HasSuffix(strings.ToUpper(words[0]), "_E1") {
		isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		words = strings.FieldsFunc(strings.ReplaceAll(words[0], "%", " Percent "), isBreak)
		for i, word := range words {
			first, size := utf8.DecodeRuneInString(word)
			words[i] = string(unicode.ToUpper(first)) + word[size:]
		}
	}
	// Long headers tend to differ at their ends.
	if len(words) > longestName {
		words = slices.Delete(words, longestName/2, len(words)-longestName/2)
	}
	for len(words) > 2 && len(strings.Join(words, "")) > longestName {
		middle := (len(words) - 1) / 2
		words = slices.Delete(words, middle, middle+1)
	}
	name := strings.Join(words, "")
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsDigit(first) {
		name = "N" + name
	}
	return strings.ToValidUTF8(name[:min(len(name), longestName)], "")
}

// addColumn takes the first of the names that is usable and free, or numbers the last.
func (p *Proposal) addColumn(names ...string) *column {
	free := func(name string) bool {
		return name != "" && !slices.ContainsFunc(p.columns, func(c *column) bool { return strings.EqualFold(c.name, name) })
	}
	c := &column{}
	for _, name := range names {
		if !free(c.name) && name != "" {
			c.name = name
		}
	}
	for base, n := c.name, 2; !free(c.name); n++ {
		c.name = base + strconv.Itoa(n)
	}
	p.columns = append(p.columns, c)
	return c
}
