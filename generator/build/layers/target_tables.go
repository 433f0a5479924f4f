package layers

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// loadedTable is the key map, L2.<Name>_Loaded.
func loadedTable(t *part.Table) schema.Table {
	to := t.Target.Load
	loaded := schema.Table{
		Role: schema.Stored, Purpose: tsql.Comment("The row of " + to.Table.String() + " that belongs to each key."),
		Columns: []schema.Column{schema.NotNull("_KeyHash", "binary(32)")}, Key: part.KeyParts(t.Key),
		Indexes: []schema.Index{schema.PrimaryKey("_KeyHash")},
	}
	for _, c := range t.Key {
		loaded.Columns = append(loaded.Columns, part.StoredColumn(c))
	}
	if to.Identity != "" {
		loaded.Columns = append(loaded.Columns, schema.Column{Name: to.Identity, Type: to.IdentityType},
			schema.Column{Name: "_Fingerprint", Type: tsql.HashType})
		loaded.Indexes = append(loaded.Indexes, schema.Index{Suffix: "Identity", Unique: true, Columns: []tsql.Ident{to.Identity},
			Where: to.Identity.Of("") + " IS NOT NULL"})
	}
	loaded.Columns = append(loaded.Columns, schema.Nullable("_IsAdopted", "bit"))
	if to.History != nil {
		loaded.Purpose = tsql.Comment("The row of " + to.Table.String() + " that belongs to each version.")
		loaded.Columns = append(loaded.Columns, schema.NotNull("_ValidFrom", "datetime2(7)").WithDefault("'00010101'"),
			schema.Nullable("_ValidTill", "datetime2(7)"), schema.Nullable("_VersionId", "bigint"))
		loaded.Indexes[0] = schema.PrimaryKey("_KeyHash", "_ValidFrom")
	}
	return loaded
}

// withResolves adds to a target's history what is needed to resolve its rows again.
func withResolves(s schema.Table, t *part.Table) schema.Table {
	for _, c := range t.Followed() {
		for _, f := range part.SearchFields(c, "") {
			s.Columns = append(s.Columns, part.DerivedColumn(c, tsql.Ident(f.Name), f.Type))
		}
		s.Indexes = append(s.Indexes, schema.Index{Suffix: "Unresolved_" + c.Name, Columns: []tsql.Ident{c.Matches()},
			Include: []tsql.Ident{"_IsDeleted", "_ValidTill"}, Where: t.IsUnresolved(c, "")})
		if t.FollowsParent(c) {
			index := schema.IndexOn("Parent_"+c.Name, c.ParentKey())
			if at := c.Resolve.At; at != nil {
				index.Columns = append(index.Columns, at.Ident())
			}
			s.Indexes = append(s.Indexes, index)
		}
	}
	if len(t.Followed()) > 0 {
		s.Columns = append(s.Columns, schema.Nullable("_ResolvedBy", "bigint"))
	}
	return s
}
