package model

import (
	"maps"
	"slices"
	"strings"
)

func (v *vaultLoader) addLink(name string, spec *linkSpec, at place) {
	link := &Link{}
	v.addPart(&link.Entity, LinkKind, name, spec.entitySpec, at)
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
	if sound && at.key("columns").isSet() {
		v.setPayload(link, spec.Columns, at)
	}
	if sound {
		v.links[&link.Entity], v.parents[&link.Entity] = link, &link.Parent
		v.project.Vault.Links = append(v.project.Vault.Links, link)
	}
}

// setPayload makes a link non-historized.
func (v *vaultLoader) setPayload(link *Link, names []string, at place) {
	if len(link.Mappings) > 1 {
		v.errorf(at.key("sources"), "a link with columns has one row for each row of one source; declare a link for each entry")
		return
	}
	m := link.Mappings[0]
	m.Payload = v.findColumns(m.Source, names, at.key("columns"))
	v.requireVersions(m.Source, at.key("sources"))
	v.requireTracked(m.Columns(), m.Source, at.key("sources"))
	v.requireTracked(m.Payload, m.Source, at.key("columns"))
	for _, role := range link.Roles {
		if indexFold(Names(m.Payload), string(role.Column())) >= 0 {
			v.errorf(at.key("columns"), "the role %s needs the column name %s; rename one of them", role.Name, string(role.Column()))
		}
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
			v.errorf(here, "%s is named twice; names are not case-sensitive", role)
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

// findHubKey finds a role's columns among the hub's own sources, which also gives their key prefix.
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
