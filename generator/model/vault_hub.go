package model

import (
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

func (v *vaultLoader) addHub(name string, spec *hubSpec, at place) {
	hub := &Hub{}
	if !v.addPart(&hub.Entity, HubKind, name, spec.entitySpec, at) {
		return
	}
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
		v.admit(hub.Key[i], c, source, at.key("key"))
	}
	return &Mapping{source, []*HubKey{{hub, columns, spec.KeyPrefix}}}
}

// admit widens a column of a hub's key to hold a source's column. It reports an error if equal keys would hash differently.
func (v *vaultLoader) admit(part, c *Column, source *Table, at place) {
	part.Sensitive = part.Sensitive || c.Sensitive
	part.Reading = c.Reading
	if part.Was == "" && strings.EqualFold(part.Name, c.Name) {
		part.Was = c.Was
	}
	common, agree := commonType(part.Type, c.Type)
	switch {
	case !agree:
		v.errorf(at, "%s of %s is %s, but %s is %s in the sources before it, so one key would get two hashes or not fit; "+
			"give them the same type",
			c.Name, source.ID(), c.Type, part.Name, part.Type)
	case common.Family() == tsql.Characters && c.CaseSensitive != part.CaseSensitive:
		v.errorf(at, "%s of %s has case_sensitive = %t, unlike the sources before it, so the same key would get two hashes; set it alike",
			c.Name, source.ID(), c.CaseSensitive)
	default:
		part.Type = common
	}
}

// commonType is the narrowest type that holds the values of both, if they hash alike and there is one.
func commonType(a, b tsql.Type) (common tsql.Type, exists bool) {
	if a == b || a.Name == "" || b.Name == "" {
		return a, true
	}
	if !HashAlike(a, b) || a.Family() == tsql.Float {
		return a, false
	}
	scale, declaration := max(a.Scale, b.Scale), ""
	switch family := a.Family(); {
	case family == tsql.Characters || family == tsql.Bytes:
		return commonString(a, b), true
	case family == tsql.Integer && b.Family() == tsql.Integer && a.Precision > b.Precision:
		return a, true
	case family == tsql.Integer && b.Family() == tsql.Integer:
		return b, true
	case family == tsql.Integer || family == tsql.Decimal:
		declaration = fmt.Sprintf("decimal(%d,%d)", max(a.Precision-a.Scale, b.Precision-b.Scale)+scale, scale)
	case family == tsql.DateTime:
		declaration = fmt.Sprintf("datetime2(%d)", scale)
	default:
		declaration = fmt.Sprintf("%s(%d)", a.Name, scale)
	}
	common, err := tsql.ParseType(declaration)
	return common, err == nil
}

func commonString(a, b tsql.Type) tsql.Type {
	common := tsql.Type{Name: "varchar", Length: max(a.Length, b.Length)}
	if a.Family() == tsql.Bytes {
		common.Name = "varbinary"
	} else if a.Unicode() || b.Unicode() {
		common.Name = "nvarchar"
	}
	if a.Length == tsql.Max || b.Length == tsql.Max || common.Size() > 8000 {
		common.Length = tsql.Max
	}
	return common
}
