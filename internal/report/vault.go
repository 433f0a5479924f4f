package report

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
)

func vaultEntries(vault model.Vault) map[*model.Entity]entry {
	entries := map[*model.Entity]entry{}
	add := func(entity *model.Entity, columns []*model.Column, facts ...fact) {
		e := entry{box: box{Entity: entity}, Columns: slice.Map(columns, func(c *model.Column) column { return column{Column: c} })}
		e.add("Stored in", entity.VaultObject("").Plain())
		for _, f := range facts {
			e.add(f.Name, f.Value)
		}
		entries[entity] = e
	}
	for _, hub := range vault.Hubs {
		add(&hub.Entity, hub.Key, fedBy(hub.Mappings...)...)
	}
	for _, link := range vault.Links {
		roles := slice.Map(link.Roles, func(role model.Role) string { return role.Name + ": " + role.Hub.ID() })
		add(&link.Entity, link.Payload(), append(fedBy(link.Mappings...), fact{"Links", strings.Join(roles, ", ")},
			fact{"History", when(link.Payload() != nil, "none: one row per source row, never changed")})...)
	}
	for _, satellite := range vault.Satellites {
		add(&satellite.Entity, satellite.Columns, append(fedBy(satellite.Mapping), fact{"Describes", satellite.Parent.ID()},
			fact{"Child key", names(satellite.ChildKey)})...)
	}
	for _, pit := range vault.PITs {
		add(&pit.Entity, nil, fact{"Points in time of", pit.Parent.ID()})
	}
	return entries
}

func fedBy(mappings ...*model.Mapping) []fact {
	return slice.Map(mappings, func(m *model.Mapping) fact { return fact{"Fed by", m.Source.ID() + " (" + names(m.Columns()) + ")"} })
}
