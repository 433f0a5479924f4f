package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
)

func (l *loader) addLookup(name string, spec *lookupSpec, at place) {
	lookup := &Lookup{Name: name, Description: spec.Description, Default: (*string)(spec.Default)}
	l.project.Lookups = append(l.project.Lookups, lookup)
	for from, to := range sorted(spec.Values) {
		lookup.Values = append(lookup.Values, Translation{from, string(to)})
	}
	switch {
	case (len(spec.Values) == 0) == (spec.Table == ""):
		l.errorf(at, "give either values, or table with match and take")
	case spec.Table != "":
		lookup.Search = l.search(&spec.matchSpec, at)
	}
}

func (l *loader) findLookup(name string) *Lookup {
	return slice.Find(l.project.Lookups, func(lookup *Lookup) bool { return strings.EqualFold(lookup.Name, name) })
}

func (l *loader) useLookup(t *Table, c *Column, name string, at place) {
	lookup := l.findLookup(name)
	if lookup == nil {
		names := slice.Map(l.project.Lookups, func(known *Lookup) string { return known.Name })
		l.errorf(at, "unknown lookup %q%s", name, nearest(name, names))
		return
	}
	c.Resolve.Lookup, c.Resolve.Search = lookup, lookup.Search
	l.checkMatchCount(c, max(1, len(lookup.Match)), at)
	l.dependOnSearched(t, c.Resolve, at)
	seen := map[string]string{}
	results := slices.Clone(lookup.Values)
	for _, v := range lookup.Values {
		code := strings.TrimSpace(v.From)
		if !c.CaseSensitive {
			code = strings.ToLower(code)
		}
		if other, twice := seen[code]; twice {
			l.errorf(at, "lookup %s has both %q and %q; keep one, or set case_sensitive = true here", lookup.Name, other, v.From)
		}
		seen[code] = v.From
	}
	if lookup.Default != nil {
		results = append(results, Translation{"default", *lookup.Default})
	}
	for _, v := range results {
		if c.Type.Name == "" {
			break
		}
		if _, err := sqltype.Constant(c.Type, v.To); err != nil {
			l.errorf(at, "lookup %s, %s: %v", lookup.Name, v.From, err)
		}
	}
}
