package model

import (
	"slices"
	"strings"
)

type setSpec struct {
	Description string `toml:"description" doc:"What the sources have in common."`
	Sources     texts  `toml:"sources" required:"" doc:"The sources that make one delivery. They are loaded all or none."`
	Optional    texts  `toml:"optional" doc:"Further sources, which a delivery may leave out."`
	filesSpec          // the defaults for its sources
}

// addSets puts every source into a set. It must run after the documents are shared.
func (l *loader) addSets() {
	first := map[string]place{}
	for _, f := range l.files {
		for name, spec := range sorted(f.spec.Set) {
			at := place{file: f}.key("set").key(name)
			l.checkName(name, at)
			if other, taken := first[strings.ToLower(name)]; taken {
				l.errorf(at, "%s already declares a set with this name; rename one", l.where(other))
			}
			first[strings.ToLower(name)] = at
			l.addSet(&Set{ID: "set." + name}, spec, at)
		}
	}
	for _, t := range l.project.Tables {
		if t.Kind == SourceKind && t.taker().Set == nil {
			(&Set{ID: t.taker().ID()}).add(t.taker(), false)
		}
		if t.Kind == SourceKind && t.Set == nil {
			t.taker().Set.add(t, t.taker().IsOptional)
		}
		l.checkParts(t)
	}
}

func (s *Set) add(t *Table, isOptional bool) {
	t.Set, t.IsOptional, s.Members = s, isOptional, append(s.Members, t)
}

func (l *loader) addSet(set *Set, spec *setSpec, at place) {
	l.declare(set.ID, spec)
	shared := l.parseFiles(spec.filesSpec, at)
	if len(spec.Sources) == 0 && at.key("sources").isSet() {
		l.errorf(at.key("sources"), "name at least one source")
	}
	for i, name := range slices.Concat(spec.Sources, spec.Optional) {
		here, isOptional := at.key("sources"), i >= len(spec.Sources)
		if isOptional {
			here = at.key("optional")
		}
		switch t := l.findTable(name, here, SourceKind); {
		case t == nil:
		case t.Format.IsPulled():
			l.errorf(here, "%s copies a table, so it has no deliveries to wait for", t.ID())
		case t.taker().Set != nil && (t.taker().Set != set || t.taker().IsOptional != isOptional):
			l.errorf(here, "%s is already in %s, itself or through its document", t.ID(), t.taker().Set.ID)
		case t.taker().Set == nil:
			set.add(t.taker(), isOptional)
		}
	}
	for _, t := range set.Members {
		t.Arrival.inherit(shared)
		a, b := set.Members[0].Arrival, t.Arrival
		if (a.Files.Text == "") != (b.Files.Text == "") || a.Files.IsDated() != b.Files.IsDated() || a.TimeZone != b.TimeZone {
			l.errorf(at, "%s and %s make one delivery, so both or neither must have files, a date in them, and the same time_zone",
				set.Members[0].ID(), t.ID())
		} else if a.Parts != b.Parts {
			l.errorf(at, "%s and %s make one delivery, so write parts = true here", set.Members[0].ID(), t.ID())
		}
	}
}

// inherit takes from a set what a source does not say itself.
func (a *Arrival) inherit(set Arrival) {
	set.Files.FirstYear, set.Ready.FirstYear = a.Files.FirstYear, a.Files.FirstYear
	if a.Files.Text == "" {
		a.Files = set.Files
	}
	if a.Ready.Text == "" {
		a.Ready = set.Ready
	}
	a.Parts = a.Parts || set.Parts
}

// together lists the entities that run as one with e, which includes e.
func (l *loader) together(e *Entity) (group []*Entity) {
	if e.Kind != SourceKind {
		return []*Entity{e}
	}
	for _, t := range l.tables[e].Set.Members {
		group = append(group, &t.Entity)
	}
	return group
}
