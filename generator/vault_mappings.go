package generator

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// mappingRows are the rows of etl.CatalogMapping and etl.CatalogMappingColumn.
type mappingRows struct{ tables, columns []tsql.SQL }

// addVaultMappings adds the catalog of the vault's mappings, and the views of it.
func (b *builder) addVaultMappings() {
	b.systemTable("CatalogMapping", "One row per way in which a source feeds a part of the vault. Every deploy writes it anew.", columns(
		"TableName nvarchar(150) !", "MappingNo int !", "SourceName nvarchar(150) !", "ParentName nvarchar(150)",
	), primaryKey("TableName", "MappingNo"))
	b.systemTable("CatalogMappingColumn", "The columns of each mapping. KeyPosition is 0 for one that is no part of the key.", columns(
		"TableName nvarchar(150) !", "MappingNo int !", "KeyPosition int !", "ColumnName nvarchar(128) !", "SourceColumn nvarchar(128) !",
		"SourceType nvarchar(30) !", "IsSensitive bit !", "HubName nvarchar(150)", "KeyPrefix nvarchar(50)", "IsDrivingKey bit !",
	), primaryKey("TableName", "MappingNo", "KeyPosition", "ColumnName"))
	b.systemTable("HubKeySource", "The sources whose own key has ever been mapped to a hub. Erasure finds it there after the mapping is gone.", columns(
		"TableName nvarchar(150) !", "SourceName nvarchar(150) !", "KeyPrefix nvarchar(50) !",
	), primaryKey("TableName", "SourceName", "KeyPrefix"))
	for _, kind := range []string{"Hub", "Link", "Satellite"} {
		for _, level := range []string{"Table", "Column"} {
			name := etl(tsql.Ident(kind + level + "Mapping"))
			b.module(schema.View, name, "", "vault_"+strings.ToLower(level)+"_mapping", struct {
				Name tsql.Object
				Kind string
			}{name, strings.ToLower(kind)})
		}
	}
	var rows mappingRows
	var ownKeys []tsql.SQL
	for _, hub := range b.project.Vault.Hubs {
		for i, m := range hub.Mappings {
			rows.add(&hub.Entity, i+1, m, nil, func(_, part int) tsql.Ident { return hub.Key[part].Ident() })
			if slices.Equal(m.Columns(), m.Source.Key) {
				ownKeys = append(ownKeys, row(text(hub.ID()), text(m.Source.ID()), text(m.Keys[0].Prefix)))
			}
		}
	}
	for _, link := range b.project.Vault.Links {
		for i, m := range link.Mappings {
			rows.add(&link.Entity, i+1, m, nil, func(role, _ int) tsql.Ident { return link.Roles[role].Column() })
		}
	}
	for _, s := range b.project.Vault.Satellites {
		rows.add(&s.Entity, 1, s.Mapping, s, func(int, int) tsql.Ident { return "_KeyHash" })
	}
	inserts := slices.Concat(b.inserts("CatalogMapping", rows.tables), b.inserts("CatalogMappingColumn", rows.columns))
	b.Scripts = append(b.Scripts, schema.Script{Purpose: "The mappings of the vault.", SQL: b.render("vault_catalog", struct {
		Inserts []insert
		OwnKeys []tsql.SQL
	}{inserts, ownKeys})})
}

// add enters a mapping of a hub, a link or the satellite s. Into names the column that each part of each key goes to.
func (r *mappingRows) add(e *model.Entity, no int, m *model.Mapping, s *model.Satellite, into func(key, part int) tsql.Ident) {
	column := func(position int, name tsql.Ident, c *model.Column, hub, prefix string, drives bool) {
		r.columns = append(r.columns, row(text(e.ID()), number(no), number(position), text(string(name)), text(c.Name),
			text(c.Type.String()), bit(c.Sensitive), textOrNull(hub), textOrNull(prefix), bit(drives)))
	}
	position := 0
	for i, key := range m.Keys {
		for part, c := range key.Columns {
			position++
			column(position, into(i, part), c, key.Hub.ID(), key.Prefix, s != nil && slices.Contains(s.DrivingKey, key))
		}
	}
	parent := null
	if s != nil {
		parent = text(s.Parent.ID())
		for _, c := range s.Columns {
			column(0, c.Ident(), c, "", "", false)
		}
	}
	r.tables = append(r.tables, row(text(e.ID()), number(no), text(m.Source.ID()), parent))
}
