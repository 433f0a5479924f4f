// Package vault builds the hubs, links, satellites and point-in-time tables, with their loads.
package vault

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// AddTables adds the tables of the vault, and those that record its mappings.
func AddTables(b *part.Builder) {
	if !b.Uses.Vault {
		return
	}
	vault := b.Project.Vault
	for _, hub := range vault.Hubs {
		addParentTable(b, &hub.Parent, hubTable(hub))
	}
	for _, link := range vault.Links {
		addParentTable(b, &link.Parent, linkTable(link))
	}
	for _, s := range vault.Satellites {
		addSatelliteTables(b, s)
	}
	for _, pit := range vault.PITs {
		addPITTable(b, pit)
	}
	addMappingTables(b)
}

// AddModules adds the procedures, views and functions of the vault.
func AddModules(b *part.Builder) {
	if !b.Uses.Vault {
		return
	}
	addGenericProcedures(b)
	vault := b.Project.Vault
	for _, hub := range vault.Hubs {
		addHubModules(b, hub)
	}
	for _, link := range vault.Links {
		addLinkModules(b, link)
	}
	for _, s := range vault.Satellites {
		addSatelliteModules(b, s)
	}
	for _, pit := range vault.PITs {
		addPITModules(b, pit)
	}
	addMappingViews(b)
	addMappingRows(b)
}

func addGenericProcedures(b *part.Builder) {
	b.SystemProcedures(true, "vault", "LoadVault", "UndoInVault")
	for _, e := range []struct {
		Name       tsql.Ident
		Kind       model.Kind
		Purpose    tsql.Comment
		HasSources bool
	}{
		{"LoadHub", model.HubKind, "Inserts the keys that a hub lacks.", true},
		{"LoadLink", model.LinkKind, "Inserts the combinations of keys that a link lacks.", true},
		{"LoadSatellite", model.SatelliteKind, "Inserts the versions of its source in which a satellite's columns change.", true},
		{"LoadPit", model.PITKind, "Brings a point-in-time table up to date with its satellites.", false},
	} {
		b.Module(schema.Procedure, b.ETL(e.Name), "", "vault/entry", e)
	}
}
