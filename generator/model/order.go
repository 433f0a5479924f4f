package model

import (
	"cmp"

	"maps"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// edge says that from runs after to.
type edge struct{ from, to *Entity }

// dependOn makes e run after other.
func (e *Entity) dependOn(other *Entity) {
	if other != nil && other != e && !slices.Contains(e.DependsOn, other) {
		e.DependsOn = append(e.DependsOn, other)
	}
}

func (e *Entity) reaches(goal *Entity, seen map[*Entity]bool) bool {
	if e == goal || seen[e] {
		return e == goal
	}
	seen[e] = true
	return slices.ContainsFunc(e.DependsOn, func(next *Entity) bool { return next.reaches(goal, seen) })
}

// dependOnListed resolves depends_on.
func (l *loader) dependOnListed(e *Entity, names []string, at place) {
	kinds := append([]Kind{SourceKind, TargetKind}, slices.Sorted(maps.Keys(vaultPrefixes))...)
	for _, name := range names {
		e.dependOn(l.findOnly(name, at, e, kinds...))
	}
}

// order sorts the entities so that each follows what it depends on and the sources of a set are adjacent. It reports cycles.
func (l *loader) order() {
	for _, preference := range l.preferred {
		if !preference.to.reaches(preference.from, map[*Entity]bool{}) {
			preference.from.dependOn(preference.to)
		}
	}
	l.orderDeletes()
	layer := func(e *Entity) int { return map[Kind]int{SourceKind: -1, TargetKind: 1}[e.Kind] }
	byLayer := func(a, b *Entity) int { return cmp.Or(cmp.Compare(layer(a), layer(b)), cmp.Compare(a.ID(), b.ID())) }
	done := map[*Entity]bool{}
	var visit func(e *Entity, trail []*Entity)
	visit = func(e *Entity, trail []*Entity) {
		group := l.together(e)
		entered := slices.IndexFunc(trail, func(step *Entity) bool { return slices.Contains(group, step) })
		if slices.Contains(trail, e) || entered >= 0 && !slices.Contains(group, trail[len(trail)-1]) {
			l.reportCycle(append(trail[entered:], e))
			return
		}
		if done[e] {
			return
		}
		for _, member := range group {
			slices.SortFunc(member.DependsOn, byLayer)
			for _, other := range member.DependsOn {
				if entered < 0 && !slices.Contains(group, other) {
					visit(other, slices.Compact(append(slices.Clone(trail), e, member)))
				}
			}
		}
		for _, other := range e.DependsOn {
			if slices.Contains(group, other) {
				visit(other, append(trail, e))
			}
		}
		done[e] = true
		l.project.Order = append(l.project.Order, e)
		for _, member := range group {
			if entered < 0 {
				visit(member, trail)
			}
		}
	}
	for _, e := range slices.SortedFunc(maps.Values(l.entities), byLayer) {
		visit(e, nil)
	}
}

func (l *loader) reportCycle(cycle []*Entity) {
	hint := ""
	if slices.ContainsFunc(cycle, func(e *Entity) bool { return len(l.together(e)) > 1 }) {
		hint = "; the sources of a set, and those that share a document, run as one"
	}
	steps := strings.Join(slice.Map(cycle, (*Entity).ID), " -> ")
	l.errorf(cycle[0].at, "these tables depend on each other, so none can run first: %s%s", steps, hint)
}

// Components gives the same number to the entities that dependencies or sets connect, in either direction.
func (p *Project) Components() map[*Entity]int {
	neighbours := map[*Entity][]*Entity{}
	connect := func(a, b *Entity) { neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a) }
	for _, e := range p.Order {
		for _, parent := range e.DependsOn {
			connect(e, parent)
			if e.Kind == AssertionKind {
				neighbours[e] = nil // it does not connect the tables that it reads
			}
		}
	}
	for _, t := range p.Tables {
		if t.Set != nil {
			connect(&t.Entity, &t.Set.Members[0].Entity)
		}
	}
	components := map[*Entity]int{}
	for i, first := range p.Order {
		for queue := []*Entity{first}; len(queue) > 0; queue = queue[1:] {
			if e := queue[0]; components[e] == 0 {
				components[e], queue = i+1, append(queue, neighbours[e]...)
			}
		}
	}
	return components
}
