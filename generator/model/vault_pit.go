package model

import "slices"

func (v *vaultLoader) addPIT(name string, spec *pitSpec, at place) {
	pit := &PIT{}
	v.addPart(&pit.Entity, PITKind, name, spec.entitySpec, at)
	if pit.Parent = v.findParent(spec.Parent, at.key("parent")); pit.Parent == nil {
		return
	}
	for _, name := range spec.Satellites {
		switch s := v.satellites[v.findEntity(name, at.key("satellites"), SatelliteKind)]; {
		case s == nil:
		case s.Parent != pit.Parent:
			v.errorf(at.key("satellites"), "%s belongs to %s, not to %s", s.ID(), s.Parent.ID(), pit.Parent.ID())
		case slices.Contains(pit.Satellites, s):
			v.errorf(at.key("satellites"), "%s is named twice", name)
		default:
			pit.Satellites = append(pit.Satellites, s)
		}
	}
	if len(spec.Satellites) == 0 {
		if pit.Satellites = pit.Parent.Satellites; len(pit.Satellites) == 0 {
			v.errorf(at.key("parent"), "%s has no satellite to point at", pit.Parent.ID())
		}
	}
	pit.dependOn(&pit.Parent.Entity)
	for _, s := range pit.Satellites {
		pit.dependOn(&s.Entity)
	}
	pit.Parent.PITs = append(pit.Parent.PITs, pit)
	v.project.Vault.PITs = append(v.project.Vault.PITs, pit)
}
