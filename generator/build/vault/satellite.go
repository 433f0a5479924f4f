package vault

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// satellite is the data of a satellite's templates.
//
// The load compares each row with the previous row of the same driver. The driver is
//   - the declared driving key, if several source rows can have the same one;
//   - the source's key, if the satellite has a child key or a source row can move to another parent;
//   - and otherwise the parent's key.
type satellite struct {
	vaultPart
	hashKey
	Input       input
	Shared      bool // several source rows can have the same driver
	HasChildKey bool
	HasDriver   bool // the driver is not the parent's key, so it has a column
	DriverHash  tsql.SQL
	PITs        []*model.PIT // those that point at the satellite
	Pointer     pointer
	columns     []*model.Column
}

func newSatellite(m *model.Satellite) satellite {
	source := m.Mapping.Source
	s := satellite{
		vaultPart: newVaultPart(&m.Entity), hashKey: newHashKey(m.Mapping), Shared: m.Shared, HasChildKey: m.ChildKey != nil,
		DriverHash: "k.[KeyHash]", Pointer: newPointer(m), columns: m.Columns,
		PITs: slice.Filter(m.Parent.PITs, func(pit *model.PIT) bool { return slices.Contains(pit.Satellites, m) }),
	}
	switch {
	case m.Shared && len(m.DrivingKey) > 0:
		// Rows whose driving key is NULL do not replace each other.
		isNull := tsql.Each(m.DrivingKey, func(key *model.HubKey) tsql.SQL { return roleHash(m.Mapping, key) + " = " + ghost })
		s.HasDriver = true
		s.DriverHash = "CASE WHEN " + tsql.Join(isNull, " OR ") + " THEN k.[KeyHash]\nELSE " + hashOfRoles(m.Mapping, m.DrivingKey) + " END"
	case s.HasChildKey, !m.Shared && canChange(m.Mapping.Columns()):
		s.HasDriver, s.DriverHash = true, "s.[_KeyHash]"
	}
	s.Input = newInput(&source.Entity, source.History(), append(s.expressions(), s.DriverHash, s.HashDiff("s"))...)
	return s
}

// HasGhost reports whether a point-in-time table joins the satellite directly, and so needs a row for keys without one.
func (s satellite) HasGhost() bool { return len(s.PITs) > 0 && !s.HasChildKey }

// HistoryKey lists the columns that the rows of one history have in common. With _LoadDate they are the primary key.
func (s satellite) HistoryKey() []tsql.Ident {
	if s.HasChildKey {
		return []tsql.Ident{"_KeyHash", s.Driver()}
	}
	return []tsql.Ident{"_KeyHash"}
}

// Driver is the column that holds the driver.
func (s satellite) Driver() tsql.Ident {
	if s.HasDriver {
		return "_DriverHash"
	}
	return "_KeyHash"
}

// HashDiff is the hash of the satellite's columns under a table alias.
func (s satellite) HashDiff(alias string) tsql.SQL {
	return sqltype.RowHash(model.Fields(s.columns, alias))
}

// EmptyHashDiff is HashDiff where every column is NULL.
func (s satellite) EmptyHashDiff() tsql.SQL { return sqltype.RowHash(nil) }

// ColumnsOf lists the satellite's columns under a table alias.
func (s satellite) ColumnsOf(alias string) []tsql.SQL {
	return tsql.Qualified(alias, model.Idents(s.columns))
}

func addSatelliteTables(b *part.Builder, m *model.Satellite) {
	s := newSatellite(m)
	t := schema.Table{
		Purpose: tsql.Comment("A satellite of " + m.Parent.VaultObject("").Plain() + ": one row per change. " + m.Description),
		Columns: slices.Concat(vaultColumns, []schema.Column{
			schema.NotNull("_HashDiff", "binary(32)"),
			schema.NotNull("_IsDeleted", "bit"),
		}),
		Indexes: []schema.Index{schema.PrimaryKey(append(s.HistoryKey(), "_LoadDate")...)},
		Key:     part.KeyParts(m.ChildKey),
		Parents: []string{m.Parent.ID()},
		Copies:  s.History,
		RowHash: &schema.RowHash{Column: "_HashDiff", Of: model.Idents(m.Columns)},
	}
	if len(m.Columns) > 0 {
		t.Derived = []schema.Derived{{
			Name: "columns", Columns: t.RowHash.Of, StartsDue: true,
			Action: "fill the new columns from " + s.History.Plain(), Template: "migration/fill_satellite", Data: s,
		}}
	}
	if s.HasDriver {
		t.Columns = append(t.Columns, schema.Column{Name: s.Driver(), Type: tsql.HashType, NotNull: s.HasChildKey})
		t.Indexes = append(t.Indexes, schema.IndexOn("Driver", s.Driver(), "_LoadDate"))
	}
	if len(s.PITs) > 0 {
		t.Indexes = append(t.Indexes, jobIndex)
	}
	t.Columns = append(t.Columns, declaredColumns(m.Columns)...)
	addTable(b, &m.Entity, "", t)
	if s.Shared {
		addTable(b, &m.Entity, "_Versions", schema.Table{
			Purpose: tsql.Comment("Finds the versions of " + s.History.Plain() + " by the driving key of " + s.Table.Plain() + "."),
			Columns: []schema.Column{
				schema.NotNull("_VersionId", "bigint"),
				schema.NotNull("_SourceHash", "binary(32)"),
				schema.NotNull("_DriverHash", "binary(32)"),
				schema.NotNull("_KeyHash", "binary(32)"),
				schema.NotNull("_ValidFrom", "datetime2(7)"),
				schema.NotNull("_IsDeleted", "bit"),
			},
			Indexes: []schema.Index{
				schema.PrimaryKey("_DriverHash", "_VersionId"),
				{Suffix: "Source", Columns: []tsql.Ident{"_SourceHash", "_VersionId"}, Include: []tsql.Ident{"_ValidFrom"}},
			},
		})
	}
}

func addSatelliteModules(b *part.Builder, m *model.Satellite) {
	s := newSatellite(m)
	b.Module(schema.View, m.VaultObject("_Current"), m.ID(), "vault/current", s)
	b.Module(schema.View, m.VaultObject("_Periods"), m.ID(), "vault/periods", s)
	if s.HasChildKey {
		b.Module(schema.Function, m.VaultObject("_AsOf"), m.ID(), "vault/satellite_as_of", s)
	}
	addStep(b, &m.Entity, "Load", "vault/satellite", s, s.Input)
}
