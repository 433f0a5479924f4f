package model

import (
	"slices"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// The kinds of the vault's parts.
const (
	HubKind       Kind = "hub"
	LinkKind      Kind = "link"
	SatelliteKind Kind = "satellite"
	PITKind       Kind = "pit"
)

// MaxKeyPrefix is the length of the longest key_prefix.
const MaxKeyPrefix = 50

// Vault is the Data Vault of a project. Each list is sorted by name.
type Vault struct {
	Hubs       []*Hub
	Links      []*Link
	Satellites []*Satellite
	PITs       []*PIT
}

// Parents lists the hubs and then the links.
func (v Vault) Parents() []*Parent {
	hubs := slice.Map(v.Hubs, func(hub *Hub) *Parent { return &hub.Parent })
	return append(hubs, slice.Map(v.Links, func(link *Link) *Parent { return &link.Parent })...)
}

// Reads reports whether the vault reads a table's history. The source of a satellite feeds its parent too.
func (v Vault) Reads(t *Table) bool {
	return slices.ContainsFunc(v.Hubs, func(hub *Hub) bool { return slices.Contains(hub.Sources(), t) })
}

// Parent is what hubs and links share: a set of keys that sources feed and that satellites describe.
type Parent struct {
	Entity
	Mappings   []*Mapping // as declared; one source may have several
	Satellites []*Satellite
	PITs       []*PIT
}

// Hub is the list of one kind of business key.
type Hub struct {
	Parent
	Key []*Column // each of a type that holds the values of every source, and sensitive if any of them is
}

// Link is the list of the combinations of some hubs' keys.
type Link struct {
	Parent
	Roles []Role // sorted by name, which is their order in the link's hash
}

// Role is one end of a link.
type Role struct {
	Name string
	Hub  *Hub
}

// Mapping says which columns of a source give the key of a hub or link.
type Mapping struct {
	Source  *Table
	Keys    []*HubKey // one for a hub, one per role for a link
	Payload []*Column // the columns of a non-historized link, which has no other mapping
}

// HubKey is the columns of a source that hold a hub's business key.
type HubKey struct {
	Hub     *Hub
	Columns []*Column // in the order of the hub's key
	Prefix  string
}

// Satellite is the history of some columns of one source, by the key of a hub or link.
// One without columns is an effectivity satellite: it records when each row of its link held.
type Satellite struct {
	Entity
	Parent     *Parent
	Mapping    *Mapping  // one of the parent's
	ChildKey   []*Column // the source's key columns that tell several rows of one parent apart
	Columns    []*Column // the source's own, beginning with the child key
	DrivingKey []*HubKey // those of the mapping that have one partner at a time
	Shared     bool      // of an effectivity satellite: several source rows can have the same driving key or link row
}

// PIT is a point-in-time table: for each key and period, the row of each satellite that held.
type PIT struct {
	Entity
	Parent     *Parent
	Satellites []*Satellite
}

// Payload lists the columns of a non-historized link. It is nil for any other link, and for a hub.
func (p *Parent) Payload() []*Column { return p.Mappings[0].Payload }

// Sources lists each source of the mappings once.
func (p *Parent) Sources() []*Table {
	var sources []*Table
	for _, m := range p.Mappings {
		if !slices.Contains(sources, m.Source) {
			sources = append(sources, m.Source)
		}
	}
	return sources
}

// Columns lists the source's columns, key by key.
func (m *Mapping) Columns() []*Column { return keyColumns(m.Keys) }

func keyColumns(keys []*HubKey) []*Column {
	return slices.Concat(slice.Map(keys, func(k *HubKey) []*Column { return k.Columns })...)
}

// within reports whether each of some columns is among all.
func within(some, all []*Column) bool {
	return !slices.ContainsFunc(some, func(c *Column) bool { return !slices.Contains(all, c) })
}

var vaultPrefixes = map[Kind]string{HubKind: "Hub_", LinkKind: "Link_", SatelliteKind: "Sat_", PITKind: "Pit_"}

// VaultObject names the table of a vault entity or, with a suffix such as _Current, one of its other objects.
func (e *Entity) VaultObject(suffix string) tsql.Object {
	return e.prefix.Object("DV", tsql.Ident(vaultPrefixes[e.Kind]+e.Name+suffix))
}

// VaultProcedure is a static procedure of a part of the vault, for a verb such as Load.
func (e *Entity) VaultProcedure(verb tsql.Ident) tsql.Object {
	return e.prefix.Object("DV", verb+"_"+e.VaultObject("").Name)
}

// Column is the link's column that holds the hub's hash.
func (r Role) Column() tsql.Ident { return tsql.Ident(r.Name + "_KeyHash") }
