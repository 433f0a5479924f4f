package model

import (
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

func (v *vaultLoader) addHub(name string, spec *hubSpec, at place) {
	hub := &Hub{}
	v.addPart(&hub.Entity, HubKind, name, spec.entitySpec, at)
	v.checkColumnNames(spec.Key, "", at.key("key"))
	if len(spec.Key) == 0 {
		v.errorf(at.key("key"), "name at least one column")
		return
	}
	if len(spec.Sources) == 0 {
		v.errorf(at.key("sources"), "list at least one source")
		return
	}
	sound := true
	for i, source := range spec.Sources {
		here := at.key("sources").index(i)
		sound = v.addMapping(&hub.Parent, v.hubMapping(hub, spec.Key, source, here), here) && sound
	}
	if sound {
		v.hubs[&hub.Entity], v.parents[&hub.Entity] = hub, &hub.Parent
		v.project.Vault.Hubs = append(v.project.Vault.Hubs, hub)
	}
}

func (v *vaultLoader) hubMapping(hub *Hub, key texts, spec hubSourceSpec, at place) *Mapping {
	if tsql.Length(spec.KeyPrefix) > MaxKeyPrefix {
		v.errorf(at.key("key_prefix"), "shorten it to %d characters", MaxKeyPrefix)
	}
	source := v.findTable(spec.Source, at.key("source"), SourceKind)
	if source == nil {
		return nil
	}
	if spec.Key == nil {
		spec.Key = key
	}
	columns := v.findColumns(source, spec.Key, at.key("key"))
	if columns == nil {
		return nil
	}
	if len(columns) != len(key) {
		v.errorf(at.key("key"), "the key of %s is (%s); name as many columns", hub.ID(), strings.Join(key, ", "))
		return nil
	}
	for i, c := range columns {
		if len(hub.Key) == i {
			hub.Key = append(hub.Key, &Column{Name: key[i], Type: c.Type, IsKey: true, CaseSensitive: c.CaseSensitive})
		}
		v.widenKey(hub.Key[i], c, source, at.key("key"))
	}
	return &Mapping{Source: source, Keys: []*HubKey{{hub, columns, spec.KeyPrefix}}}
}

// widenKey widens a column of a hub's key to hold a source's column. It reports an error if equal keys would hash differently.
func (v *vaultLoader) widenKey(part, c *Column, source *Table, at place) {
	part.Sensitive = part.Sensitive || c.Sensitive
	part.Reading = c.Reading
	if part.Was == "" && strings.EqualFold(part.Name, c.Name) {
		part.Was = c.Was
	}
	common, agree := sqltype.Common(part.Type, c.Type)
	switch {
	case !agree:
		v.errorf(at, "%s of %s is %s, but %s is %s in the sources before it, so one key would get two hashes or not fit; "+
			"give them the same type",
			c.Name, source.ID(), c.Type, part.Name, part.Type)
	case common.IsText() && c.CaseSensitive != part.CaseSensitive:
		v.errorf(at, "%s of %s has case_sensitive = %t, unlike the sources before it, so the same key would get two hashes; use one setting",
			c.Name, source.ID(), c.CaseSensitive)
	default:
		part.Type = common
	}
}
