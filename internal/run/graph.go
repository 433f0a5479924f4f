package run

import (
	"slices"

	"github.com/etlgen/etlgen/generator/slice"
)

func namesOf(tables []Table) map[string]bool {
	names := map[string]bool{}
	for _, t := range tables {
		names[t.Name] = true
	}
	return names
}

func without(tables, others []Table) []Table {
	names := namesOf(others)
	return slice.Filter(tables, func(t Table) bool { return !names[t.Name] })
}

// downstream lists the given tables and all that depend on them, in run order.
func downstream(tables, given []Table) []Table {
	found := namesOf(given)
	return slice.Filter(tables, func(t Table) bool {
		found[t.Name] = found[t.Name] || slices.ContainsFunc(t.DependsOn, func(name string) bool { return found[name] })
		return found[t.Name]
	})
}

// connected lists the given tables and all that dependencies lead to, in either direction.
func connected(tables, given []Table) []Table {
	below := downstream(tables, given)
	found := namesOf(below)
	for _, t := range below {
		for _, name := range t.DependsOn {
			found[name] = true
		}
	}
	if more := slice.Filter(tables, func(t Table) bool { return found[t.Name] }); len(more) > len(given) {
		return connected(tables, more)
	}
	return given
}
