package model

import (
	"slices"

	"github.com/etlgen/etlgen/generator/slice"
)

type setSpec struct {
	Description string `toml:"description" doc:"What the sources have in common."`
	Sources     texts  `toml:"sources" required:"" doc:"The sources that make one delivery. They are loaded all or none."`
	Optional    texts  `toml:"optional" doc:"Further sources, which a delivery may leave out."`
	ExpectEvery string `toml:"expect_every" doc:"The default expect_every of its required sources."`
	filesSpec          // the defaults for its sources
}

// addSets puts every source into a set. It must run after the documents are shared.
func (l *loader) addSets() {
	eachDeclared(l, "set", func(f *fileSpec) map[string]*setSpec { return f.Set }, l.addSet)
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

func (l *loader) addSet(name string, spec *setSpec, at place) {
	set, shared := &Set{ID: "set." + name}, l.parseFiles(spec.filesSpec, at)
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
	every := l.expectEvery(spec.ExpectEvery, at)
	for _, t := range set.Members {
		if t.Arrival.ExpectEvery == 0 && !t.IsOptional {
			t.Arrival.ExpectEvery = every
		}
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
func (l *loader) together(e *Entity) []*Entity {
	if e.Kind != SourceKind {
		return []*Entity{e}
	}
	return slice.Map(l.tables[e].Set.Members, func(t *Table) *Entity { return &t.Entity })
}
