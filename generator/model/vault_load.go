package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// vaultLoader resolves the vault. An entity with a mistake is left out of its maps, so its dependants report no further errors.
type vaultLoader struct {
	*loader
	hubs       map[*Entity]*Hub
	links      map[*Entity]*Link
	parents    map[*Entity]*Parent
	satellites map[*Entity]*Satellite
}

func (l *loader) resolveVault() {
	v := &vaultLoader{l, map[*Entity]*Hub{}, map[*Entity]*Link{}, map[*Entity]*Parent{}, map[*Entity]*Satellite{}}
	eachDeclared(l, HubKind, func(s *vaultSpec) map[string]*hubSpec { return s.Hub }, v.addHub)
	eachDeclared(l, LinkKind, func(s *vaultSpec) map[string]*linkSpec { return s.Link }, v.addLink)
	eachDeclared(l, SatelliteKind, func(s *vaultSpec) map[string]*satelliteSpec { return s.Satellite }, v.addSatellite)
	eachDeclared(l, PITKind, func(s *vaultSpec) map[string]*pitSpec { return s.PIT }, v.addPIT)
}

// eachDeclared walks one section of all files in the order of its names, so that moving a part changes nothing.
func eachDeclared[S any](l *loader, kind Kind, section func(*vaultSpec) map[string]*S, add func(string, *S, place)) {
	files := map[string][]*file{}
	for _, f := range l.files {
		for name := range section(&f.spec.vaultSpec) {
			files[name] = append(files[name], f)
		}
	}
	for name, declaring := range sorted(files) {
		for _, f := range declaring {
			spec := section(&f.spec.vaultSpec)[name]
			l.declare(string(kind)+"."+name, spec)
			add(name, spec, place{file: f}.key(string(kind)).key(name))
		}
	}
}

// addPart registers a vault entity. The suffixes name its other objects, such as _Current.
func (v *vaultLoader) addPart(e *Entity, kind Kind, name string, spec entitySpec, at place, suffixes ...string) bool {
	if !v.addEntity(e, kind, name, spec, at) {
		return false
	}
	objects := []tsql.Object{e.VaultObject(""), e.VaultProcedure("Load")}
	if kind == HubKind || kind == LinkKind {
		objects = append(objects, e.VaultProcedure("Forget"), e.VaultProcedure("Rewrite"))
	}
	for _, suffix := range suffixes {
		objects = append(objects, e.VaultObject(suffix))
	}
	v.own(e, objects...)
	return true
}

// checkColumnNames validates names that become columns when a suffix is added.
func (v *vaultLoader) checkColumnNames(names []string, suffix string, at place) {
	for i, name := range names {
		v.checkName(name, at)
		switch excess := tsql.Length(name+suffix) - tsql.MaxName; {
		case strings.HasPrefix(name, "_"):
			v.errorf(at, "names that start with _ are etlgen's own; choose another than %s", name)
		case excess > 0:
			v.errorf(at, "shorten %s by %d: its column would pass SQL Server's %d characters", name, excess, tsql.MaxName)
		case indexFold(names, name) < i:
			v.errorf(at, "%s is named twice, and letter case does not tell names apart", name)
		}
	}
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// addMapping reports false for a mapping that is nil because of a mistake, or that the parent has already.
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

func (v *vaultLoader) addLink(name string, spec *linkSpec, at place) {
	link := &Link{}
	if !v.addPart(&link.Entity, LinkKind, name, spec.entitySpec, at) {
		return
	}
	roles := slices.SortedFunc(maps.Keys(spec.Hubs), func(a, b string) int {
		return strings.Compare(strings.ToLower(a)+"\x00"+a, strings.ToLower(b)+"\x00"+b)
	})
	v.checkColumnNames(roles, string(Role{}.Column()), at.key("hubs"))
	if len(roles) < 2 {
		v.errorf(at.key("hubs"), `name at least two roles, as in hubs = { Buyer = "Customer", Order = "Order" }`)
	}
	if len(spec.Sources) == 0 {
		v.errorf(at.key("sources"), "list at least one source")
	}
	for _, role := range roles {
		if hub := v.hubs[v.findEntity(spec.Hubs[role], at.key("hubs").key(role), HubKind)]; hub != nil {
			link.Roles = append(link.Roles, Role{role, hub})
			link.dependOn(&hub.Entity)
		}
	}
	if len(link.Roles) < max(2, len(roles)) {
		return
	}
	sound := len(spec.Sources) > 0
	for i, source := range spec.Sources {
		here := at.key("sources").index(i)
		sound = v.addMapping(&link.Parent, v.linkMapping(link, roles, source, here), here) && sound
	}
	if sound {
		v.links[&link.Entity], v.parents[&link.Entity] = link, &link.Parent
		v.project.Vault.Links = append(v.project.Vault.Links, link)
	}
}

func (v *vaultLoader) linkMapping(link *Link, roles []string, spec linkSourceSpec, at place) *Mapping {
	m := &Mapping{Source: v.findTable(spec.Source, at.key("source"), SourceKind), Keys: make([]*HubKey, len(roles))}
	if m.Source == nil {
		return nil
	}
	named, known := map[int]bool{}, true
	for role, names := range sorted(spec.Keys) {
		switch i, here := indexFold(roles, role), at.key("keys").key(role); {
		case i < 0:
			v.errorf(here, "%s has no role %q%s", link.ID(), role, nearest(role, roles))
			known = false
		case named[i]:
			v.errorf(here, "%s is named twice, and letter case does not tell names apart", role)
		default:
			named[i], m.Keys[i] = true, v.findHubKey(link.Roles[i].Hub, m.Source, names, here)
		}
	}
	for i, role := range roles {
		if known && !named[i] {
			v.errorf(at.key("keys"), "name the columns for the role %s too", role)
		}
	}
	if slices.Contains(m.Keys, nil) {
		return nil
	}
	return m
}

// findHubKey finds the hub's own mapping of a role's columns, which has the prefix and fills the hub.
func (v *vaultLoader) findHubKey(hub *Hub, source *Table, names []string, at place) *HubKey {
	columns := v.findColumns(source, names, at)
	if columns == nil {
		return nil
	}
	for _, m := range hub.Mappings {
		if slices.Equal(m.Columns(), columns) {
			return m.Keys[0]
		}
	}
	v.errorf(at, "%s does not take its keys from there, so the link would point at keys that it lacks; "+
		"add { source = %q, key = %s } to its sources",
		hub.ID(), source.Name, tomlList(columns))
	return nil
}

func tomlList(columns []*Column) string { return `["` + strings.Join(Names(columns), `", "`) + `"]` }

// findParent resolves the parent of a satellite or point-in-time table.
func (v *vaultLoader) findParent(name string, at place) *Parent {
	if v.entities[strings.ToLower("hub."+name)] != nil && v.entities[strings.ToLower("link."+name)] != nil {
		v.errorf(at, "%q is ambiguous; write hub.%[1]s or link.%[1]s", name)
		return nil
	}
	if short, isLink := strings.CutPrefix(name, "link."); isLink {
		return v.parents[v.findEntity(short, at, LinkKind)]
	}
	if short, isHub := strings.CutPrefix(name, "hub."); isHub {
		return v.parents[v.findEntity(short, at, HubKind)]
	}
	return v.parents[v.findEntity(name, at, HubKind, LinkKind)]
}

func (v *vaultLoader) addPIT(name string, spec *pitSpec, at place) {
	pit := &PIT{}
	if !v.addPart(&pit.Entity, PITKind, name, spec.entitySpec, at, "_AsOf") {
		return
	}
	if pit.Parent = v.findParent(spec.Parent, at.key("parent")); pit.Parent == nil {
		return
	}
	for _, name := range spec.Satellites {
		switch s := v.satellites[v.findEntity(name, at.key("satellites"), SatelliteKind)]; {
		case s == nil:
		case s.Parent != pit.Parent:
			v.errorf(at.key("satellites"), "%s hangs on %s, not on %s", s.ID(), s.Parent.ID(), pit.Parent.ID())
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
