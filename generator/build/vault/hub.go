package vault

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

var keyPrefix = schema.Column{Name: "_KeyPrefix", Type: tsql.Type{Name: "nvarchar", Length: model.MaxKeyPrefix}}

// hubTable has a hub's own columns, which addParentTable completes.
func hubTable(hub *model.Hub) schema.Table {
	return schema.Table{
		Purpose: tsql.Comment("A hub: one row per business key. " + hub.Description),
		Columns: slices.Insert(declaredColumns(hub.Key), 0, keyPrefix),
		Key:     part.KeyParts(hub.Key),
	}
}

func addHubModules(b *part.Builder, hub *model.Hub) {
	load := newParentLoad(&hub.Parent, hubTable(hub).Columns, tsql.Null)
	for _, source := range hub.Sources() {
		load.Inputs = append(load.Inputs, newParentInput(&hub.Parent, source, hubValues))
	}
	load.addModules(b, &hub.Parent)
}

// hubValues are the values of a hub's own columns for the row s of a source's history.
func hubValues(m *model.Mapping) []tsql.SQL {
	key := m.Keys[0]
	values := []tsql.SQL{tsql.LiteralOrNull(key.Prefix)}
	for i, c := range key.Columns {
		value := c.Ident().Of("s")
		if c.Type.Padded() && !key.Hub.Key[i].Type.Padded() {
			value = "RTRIM(" + value + ")"
		}
		values = append(values, value)
	}
	return values
}
