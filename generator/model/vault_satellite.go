package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

func (v *vaultLoader) addSatellite(name string, spec *satelliteSpec, at place) {
	s := &Satellite{}
	v.addPart(&s.Entity, SatelliteKind, name, spec.entitySpec, at)
	s.Parent = v.findParent(spec.Parent, at.key("parent"))
	source := v.findTable(spec.Source, at.key("source"), SourceKind)
	if s.Parent == nil {
		return
	}
	// Registered even if it has an error, so that a point-in-time table does not report it as unknown.
	s.Parent.Satellites = append(s.Parent.Satellites, s)
	v.satellites[&s.Entity] = s
	v.project.Vault.Satellites = append(v.project.Vault.Satellites, s)
	if source == nil || source.HasKey() && source.Key == nil {
		return
	}
	s.dependOn(&s.Parent.Entity)
	s.dependOn(&source.Entity)
	v.requireVersions(source, at.key("source"))
	if !v.setSatelliteColumns(s, source, spec, at) {
		return
	}
	roles := v.drivingRoles(s, spec, at.key("driving_key"))
	if v.chooseMapping(s, source, spec.Key, at); s.Mapping == nil {
		return
	}
	for _, i := range roles {
		s.DrivingKey = append(s.DrivingKey, s.Mapping.Keys[i])
	}
	s.Shared = !identifiesRows(s.Mapping.Keys, s.ChildKey, source) || len(roles) > 0 && !identifiesRows(s.DrivingKey, nil, source)
}

// setSatelliteColumns resolves child_key and columns. It reports false if the child key has an error.
func (v *vaultLoader) setSatelliteColumns(s *Satellite, source *Table, spec *satelliteSpec, at place) bool {
	if here := at.key("child_key"); here.isSet() {
		s.ChildKey = v.findColumns(source, spec.ChildKey, here)
		if s.ChildKey == nil {
			return false
		}
		if !within(s.ChildKey, source.Key) {
			v.errorf(here, "must be among the key columns of %s, which are (%s); only those tell its rows apart",
				source.ID(), strings.Join(Names(source.Key), ", "))
			return false
		}
	}
	s.Columns = slices.Clone(s.ChildKey)
	if len(spec.Columns) > 0 || s.Parent.Kind == HubKind && s.ChildKey == nil {
		declared := v.findColumns(source, spec.Columns, at.key("columns"))
		s.Columns = append(s.Columns, Where(declared, func(c *Column) bool { return !slices.Contains(s.ChildKey, c) })...)
	}
	v.requireTracked(s.Columns, source, at.key("columns"))
	return true
}

// drivingRoles resolves driving_key to positions among the link's roles.
func (v *vaultLoader) drivingRoles(s *Satellite, spec *satelliteSpec, at place) (positions []int) {
	if len(spec.DrivingKey) == 0 {
		return nil
	}
	link := v.links[&s.Parent.Entity]
	if link == nil || len(spec.Columns)+len(spec.ChildKey) > 0 {
		v.errorf(at, "this is for an effectivity satellite, which belongs to a link and has no columns or child_key")
		return nil
	}
	var roles []string
	for i, role := range link.Roles {
		if roles = append(roles, role.Name); indexFold(spec.DrivingKey, role.Name) >= 0 {
			positions = append(positions, i)
		}
	}
	for _, name := range spec.DrivingKey {
		if indexFold(roles, name) < 0 {
			v.errorf(at, "%s has no role %q%s", link.ID(), name, nearest(name, roles))
			return nil
		}
	}
	if len(positions) == len(roles) {
		v.errorf(at, "leave out the roles that change; with all of them, no partner could take the place of another")
	}
	return positions
}

// chooseMapping finds the one mapping of the source to the parent that the satellite follows.
func (v *vaultLoader) chooseMapping(s *Satellite, source *Table, key []string, at place) {
	all := slice.Filter(s.Parent.Mappings, func(m *Mapping) bool { return m.Source == source })
	named := slice.Filter(all, func(m *Mapping) bool {
		return len(key) == 0 || slices.EqualFunc(key, Names(m.Columns()), strings.EqualFold)
	})
	isEffectivity := s.Parent.Kind == LinkKind && len(s.Columns) == 0
	fitting := slice.Filter(named, func(m *Mapping) bool { return isEffectivity || identifiesRows(m.Keys, s.ChildKey, source) })
	switch {
	case len(all) == 0:
		v.errorf(at.key("source"), "%s does not feed %s; add it to the sources there", source.ID(), s.Parent.ID())
	case len(named) == 0:
		v.errorf(at.key("key"), "%s does not feed %s with these columns; write %s", source.ID(), s.Parent.ID(), choices(all))
	case len(fitting) == 0 && !source.HasKey():
		v.errorf(at.key("source"), "%s has no key, so it can have several rows for one key of %s, and a satellite holds one at a time",
			source.ID(), s.Parent.ID())
	case len(fitting) == 0:
		v.errorf(at.key("source"), "%s has the key (%s), so it can have several rows for one key of %s (%s); "+
			"write child_key = %s to keep them all, or choose a parent that has the source's key",
			source.ID(), strings.Join(Names(source.Key), ", "), s.Parent.ID(), strings.Join(Names(named[0].Columns()), ", "),
			tomlList(keyBeyond(named[0].Keys, source)))
	case len(fitting) > 1:
		v.errorf(at.key("source"), "%s feeds %s in several ways; choose one with key = %s", source.ID(), s.Parent.ID(), choices(fitting))
	default:
		s.Mapping = fitting[0]
		v.requireTracked(s.Mapping.Columns(), source, at.key("source"))
	}
}

func choices(mappings []*Mapping) string {
	return strings.Join(slice.Map(mappings, func(m *Mapping) string { return tomlList(m.Columns()) }), " or ")
}

// identifiesRows reports whether no two rows of a source have the same hub keys and child key.
func identifiesRows(keys []*HubKey, childKey []*Column, source *Table) bool {
	return source.HasKey() && within(keyBeyond(keys, source), childKey)
}

// keyBeyond lists the source's key columns that the hub keys do not determine. Only a hub key that consists of key
// columns counts: any other may be NULL, and all NULLs are the same ghost row.
func keyBeyond(keys []*HubKey, source *Table) []*Column {
	determined := keyColumns(slice.Filter(keys, func(k *HubKey) bool { return within(k.Columns, source.Key) }))
	return Where(source.Key, func(c *Column) bool { return !slices.Contains(determined, c) })
}
