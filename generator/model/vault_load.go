package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// vaultLoader resolves the vault. A hub or link with an error is left out of the maps, so that its dependants report no more.
type vaultLoader struct {
	*loader
	hubs       map[*Entity]*Hub
	links      map[*Entity]*Link
	parents    map[*Entity]*Parent
	satellites map[*Entity]*Satellite
}

func (l *loader) resolveVault() {
	v := &vaultLoader{l, map[*Entity]*Hub{}, map[*Entity]*Link{}, map[*Entity]*Parent{}, map[*Entity]*Satellite{}}
	eachDeclared(l, HubKind, func(f *fileSpec) map[string]*hubSpec { return f.Hub }, v.addHub)
	eachDeclared(l, LinkKind, func(f *fileSpec) map[string]*linkSpec { return f.Link }, v.addLink)
	eachDeclared(l, SatelliteKind, func(f *fileSpec) map[string]*satelliteSpec { return f.Satellite }, v.addSatellite)
	eachDeclared(l, PITKind, func(f *fileSpec) map[string]*pitSpec { return f.PIT }, v.addPIT)
}

// addPart registers a vault entity, and reserves the names of its objects.
func (v *vaultLoader) addPart(e *Entity, kind Kind, name string, spec entitySpec, at place) {
	v.addEntity(e, kind, name, spec, at)
	objects := []tsql.Object{e.VaultObject(""), e.VaultProcedure("Load")}
	switch kind {
	case SatelliteKind:
		objects = append(objects, e.VaultObject("_Current"), e.VaultObject("_Periods"), e.VaultObject("_Versions"), e.VaultObject("_AsOf"))
	case PITKind:
		objects = append(objects, e.VaultObject("_AsOf"), e.VaultProcedure("Rewrite"))
	default:
		objects = append(objects, e.VaultProcedure("Forget"))
	}
	v.own(e, objects...)
}

// checkColumnNames validates names that become columns when a suffix is added.
func (v *vaultLoader) checkColumnNames(names []string, suffix string, at place) {
	for i, name := range names {
		v.checkName(name, at)
		switch excess := tsql.Length(name+suffix) - tsql.MaxName; {
		case strings.HasPrefix(name, "_"):
			v.errorf(at, "%s starts with _, which is reserved for the columns of etlgen; rename it", name)
		case excess > 0:
			v.errorf(at, "shorten %s by %d: its column would exceed the %d characters that SQL Server allows", name, excess, tsql.MaxName)
		case indexFold(names, name) < i:
			v.errorf(at, "%s is named twice; names are not case-sensitive", name)
		}
	}
}

// addMapping reports false for a mapping that is nil because of an error, or that the parent has already.
func (v *vaultLoader) addMapping(p *Parent, m *Mapping, at place) bool {
	if m == nil {
		return false
	}
	if slices.ContainsFunc(p.Mappings, func(other *Mapping) bool { return slices.Equal(other.Columns(), m.Columns()) }) {
		v.errorf(at, "these columns of %s are listed already; remove one entry", m.Source.ID())
		return false
	}
	p.Mappings = append(p.Mappings, m)
	p.dependOn(&m.Source.Entity)
	return true
}

func tomlList(columns []*Column) string { return `["` + strings.Join(Names(columns), `", "`) + `"]` }

// findParent resolves the parent of a satellite or point-in-time table.
func (v *vaultLoader) findParent(name string, at place) *Parent {
	kinds := []Kind{HubKind, LinkKind}
	if kind, short, qualified := strings.Cut(name, "."); qualified && slices.Contains(kinds, Kind(kind)) {
		name, kinds = short, []Kind{Kind(kind)}
	}
	parent := v.parents[v.findOnly(name, at, nil, kinds...)]
	if parent != nil && parent.Payload() != nil {
		v.errorf(at, "%s has columns, so it is non-historized and has no history to describe; use a link without columns", parent.ID())
		return nil
	}
	return parent
}

// requireVersions reports a source that overwrites its rows, of which a satellite or non-historized link would miss some.
func (v *vaultLoader) requireVersions(source *Table, at place) {
	if source.IsSCD1 {
		v.errorf(at, `%s keeps no history, so versions between two loads would be lost; give it history = "scd2"`, source.ID())
	}
}

// requireTracked is requireVersions for single columns.
func (v *vaultLoader) requireTracked(columns []*Column, source *Table, at place) {
	for _, c := range columns {
		if c.Untracked {
			v.errorf(at, "%s of %s has track_changes = false, so the vault would miss its changes; track it or leave it out",
				c.Name, source.ID())
		}
	}
}
