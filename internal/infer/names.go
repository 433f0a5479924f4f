package infer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/etlgen/etlgen/generator/model"
)

const longestName = 56 // bytes

// Name makes a name that needs no quotes in SQL from a header or a file's name. It may be empty.
func Name(text string) string {
	words := []string{norm.NFC.String(strings.TrimSpace(text))}
	if !plainName.MatchString(words[0]) || strings.HasSuffix(strings.ToUpper(words[0]), model.DeliveredSuffix) {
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

// bareName is equal for names that differ only in letter case and underscores.
func bareName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// addColumn uses the first name that is free, or else adds a number to the last.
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
