package vault

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// linkTable has a link's own columns and indexes, which addParentTable completes.
func linkTable(link *model.Link) schema.Table {
	s := schema.Table{Purpose: tsql.Comment("A link: one row per combination of keys. " + link.Description)}
	for _, role := range link.Roles {
		hub := tsql.Comment(role.Hub.VaultObject("").Plain())
		s.Columns = append(s.Columns, schema.Column{Name: role.Column(), Type: tsql.HashType, NotNull: true, Note: hub})
		s.Key, s.Parents = append(s.Key, schema.KeyPart{Column: role.Column()}), append(s.Parents, role.Hub.ID())
		s.Indexes = append(s.Indexes, schema.IndexOn(string(role.Column()), role.Column()))
	}
	if link.Payload() != nil {
		source := link.Mappings[0].Source
		s.Purpose = tsql.Comment("A non-historized link: each row of " + source.History().Plain() + " as it first came. " + link.Description)
		s.Columns = append(s.Columns, declaredColumns(link.Payload())...)
		s.Parents, s.Copies = append(s.Parents, source.ID()), source.History()
		s.Derived = []schema.Derived{{
			Name: "columns", Columns: model.Idents(link.Payload()), StartsDue: true,
			Action: "fill the new columns from " + source.History().Plain(), Template: "migration/fill_link", Data: newNonHistorized(link),
		}}
	}
	return s
}

func addLinkModules(b *part.Builder, link *model.Link) {
	load := newParentLoad(&link.Parent, linkTable(link).Columns, ghost)
	for _, source := range link.Sources() {
		in := newParentInput(&link.Parent, source, linkValues)
		in.SkipsDeletes, in.WaitsFor = source.IsOrdered() && !source.IsSCD1, hubsToWaitFor(link, source)
		load.Inputs = append(load.Inputs, in)
	}
	if link.Payload() != nil {
		load.NonHistorized = newNonHistorized(link)
	}
	load.addModules(b, &link.Parent)
}

// linkValues are the values of a link's own columns for the row s of a source's history.
func linkValues(m *model.Mapping) []tsql.SQL {
	roles := tsql.Each(m.Keys, func(key *model.HubKey) tsql.SQL { return roleHash(m, key) })
	return append(roles, tsql.Qualified("s", model.Idents(m.Payload))...)
}

// hubWatermark names the row of etl.Watermark in which a hub records how far it has read a source.
type hubWatermark struct{ TableName, Mapping string }

// hubsToWaitFor lists the hubs whose key the source can overwrite without leaving a version.
func hubsToWaitFor(link *model.Link, source *model.Table) (hubs []hubWatermark) {
	isOverwritten := func(c *model.Column) bool { return !c.IsKey && (source.IsSCD1 || c.Untracked) }
	for _, m := range link.Mappings {
		for _, key := range m.Keys {
			if m.Source != source || !slices.ContainsFunc(key.Columns, isOverwritten) {
				continue
			}
			if hub := (hubWatermark{key.Hub.ID(), newParentInput(&key.Hub.Parent, source, hubValues).Mapping}); !slices.Contains(hubs, hub) {
				hubs = append(hubs, hub)
			}
		}
	}
	return hubs
}

// nonHistorized is the data of vault/non_historized, which compares the link's row t with the source's version s.
type nonHistorized struct {
	vaultPart
	hashKey
	Differences []tsql.SQL // each is true where t and s differ
}

func newNonHistorized(link *model.Link) *nonHistorized {
	m := link.Mappings[0]
	n := &nonHistorized{vaultPart: newVaultPart(&link.Entity), hashKey: newHashKey(m)}
	for i, role := range link.Roles {
		n.Differences = append(n.Differences, role.Column().Of("t")+" <> "+roleHash(m, m.Keys[i]))
	}
	n.Differences = append(n.Differences, sqltype.RowHash(model.Fields(m.Payload, "t"))+" <> "+sqltype.RowHash(model.Fields(m.Payload, "s")))
	return n
}
