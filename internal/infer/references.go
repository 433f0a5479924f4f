package infer

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// findReferences declares a reference where each value of a column is a key of another source. Small numbers are that
// by chance, so the names must agree too.
func findReferences(sources []*Proposal) {
	parents := map[*Proposal][]*Proposal{}
	var reaches func(from, to *Proposal) bool
	reaches = func(from, to *Proposal) bool {
		return from == to || slices.ContainsFunc(parents[from], func(parent *Proposal) bool { return reaches(parent, to) })
	}
	for _, child := range sources {
		for _, c := range child.sample.columns {
			for _, parent := range sources {
				if len(parent.key) == 1 && c.setting("references") == "" && !reaches(parent, child) && child.refers(c, parent) {
					if exact := parent.key[0].setting("case_sensitive"); exact != "" && c.setting("case_sensitive") == "" {
						c.set("case_sensitive", exact)
					}
					c.set("references", quote(parent.name))
					parents[child] = append(parents[child], parent)
				}
			}
		}
	}
}

// refers reports whether the names and the values say that the column c holds the parent's key.
func (p *Proposal) refers(c *sampledColumn, parent *Proposal) bool {
	k := parent.key[0]
	name, keyName, stem := bareName(c.name), bareName(k.name), bareName(parent.name)
	stem = strings.TrimSuffix(stem[:min(len(stem), 4)], "s")
	isOwnKey := len(p.key) == 1 && p.key[0] == c
	if isOwnKey && len(p.name) < len(parent.name) {
		return false // sale_notes refers to sales, and not the other way round
	}
	isNamed := strings.HasSuffix(name, keyName) && strings.Contains(name, stem) || name == keyName && !isOwnKey && name != "id"
	if !isNamed && (isOwnKey || !strings.HasPrefix(name, stem)) || c.isCut || c.values == 0 || c.setting("default") != "" ||
		len(p.sample.starts) != len(parent.sample.starts) || !sqltype.HashAlike(tsql.MustType(c.sqlType), tsql.MustType(k.sqlType)) {
		return false
	}
	nulls := []uint64{hashOf("")}
	for _, marker := range c.nulls {
		nulls = append(nulls, hashOf(marker))
	}
	for delivery := range p.sample.starts {
		keys, used := parent.sample.index(parent.key, delivery), map[uint64]bool{}
		from, to := p.sample.rowsOf(delivery)
		for _, hash := range c.hashes[from:to] {
			if _, isKey := keys[rowKey{hash}]; isKey {
				used[hash] = true
			} else if !slices.Contains(nulls, hash) {
				return false
			}
		}
		// A name that only starts like the parent's, as shipVia does, must use all of its keys.
		if !isNamed && len(used) < len(keys) {
			return false
		}
	}
	return true
}
