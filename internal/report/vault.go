package report

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

func vaultEntries(vault model.Vault) map[*model.Entity]entry {
	entries := map[*model.Entity]entry{}
	add := func(entity *model.Entity, columns []*model.Column, facts ...fact) {
		e := entry{box: box{Entity: entity}}
		e.add("Stored in", entity.VaultObject("").Plain())
		for _, f := range facts {
			e.add(f.Name, f.Value)
		}
		for _, c := range columns {
			e.Columns = append(e.Columns, column{Column: c})
		}
		entries[entity] = e
	}
	for _, hub := range vault.Hubs {
		add(&hub.Entity, hub.Key, feeds(hub.Mappings...)...)
	}
	for _, link := range vault.Links {
		var roles []string
		for _, role := range link.Roles {
			roles = append(roles, role.Name+": "+role.Hub.ID())
		}
		add(&link.Entity, link.Payload(), append(feeds(link.Mappings...), fact{"Links", strings.Join(roles, ", ")},
			fact{"History", when(link.Payload() != nil, "none: one row per source row, never changed")})...)
	}
	for _, satellite := range vault.Satellites {
		add(&satellite.Entity, satellite.Columns, append(feeds(satellite.Mapping), fact{"Describes", satellite.Parent.ID()},
			fact{"Child key", names(satellite.ChildKey)})...)
	}
	for _, pit := range vault.PITs {
		add(&pit.Entity, nil, fact{"Points in time of", pit.Parent.ID()})
	}
	return entries
}

func feeds(mappings ...*model.Mapping) []fact {
	facts := make([]fact, len(mappings))
	for i, m := range mappings {
		facts[i] = fact{"Fed by", m.Source.ID() + " (" + names(m.Columns()) + ")"}
	}
	return facts
}
