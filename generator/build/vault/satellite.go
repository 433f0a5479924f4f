package vault

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// satellite is the data of a satellite's templates.
//
// The load compares each row with the previous row of the same driver. The driver is the parent's key if the source's
// key determines it, the declared driving key if several source rows can share a parent, and else the source's key.
type satellite struct {
	vaultPart
	hashKey
	Feed       feed
	Shared     bool
	HasGhost   bool
	Rewrites   []tsql.Object // the procedures that bring its point-in-time tables in line with rows that have gone
	Moves      bool          // a driver can go from one parent key to another
	DriverHash tsql.SQL
	columns    []*model.Column
}

func newSatellite(m *model.Satellite) satellite {
	source := m.Mapping.Source
	s := satellite{
		vaultPart: newVaultPart(&m.Entity), hashKey: newHashKey(m.Mapping), Shared: m.Shared, HasGhost: len(pitsOf(m)) > 0,
		DriverHash: "k.[KeyHash]", columns: m.Columns,
	}
	for _, pit := range pitsOf(m) {
		s.Rewrites = append(s.Rewrites, pit.VaultProcedure("Rewrite"))
	}
	switch {
	case m.Shared && len(m.DrivingKey) > 0:
		// Rows whose driving key is NULL do not replace each other.
		unknown := tsql.Each(m.DrivingKey, func(key *model.HubKey) tsql.SQL { return roleHash(m.Mapping, key) + " = " + ghost })
		s.Moves = true
		s.DriverHash = "CASE WHEN " + tsql.Join(unknown, " OR ") + " THEN k.[KeyHash]\nELSE " + hashOfRoles(m.Mapping, m.DrivingKey) + " END"
	case !m.Shared && slices.ContainsFunc(m.Mapping.Columns(), func(c *model.Column) bool { return !c.IsKey }):
		s.Moves, s.DriverHash = true, "s.[_KeyHash]"
	}
	s.Feed = newFeed(&source.Entity, source.History(), append(s.pieces(), s.DriverHash, s.HashDiff("s"))...)
	return s
}

// Driver is the column that holds the driver.
func (s satellite) Driver() tsql.Ident {
	if s.Moves {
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

// Fillings set the NULLs of the satellite's row t to the values of the version s.
func (s satellite) Fillings() []tsql.SQL {
	return tsql.Each(model.Idents(s.columns), func(c tsql.Ident) tsql.SQL { return tsql.F("%s = COALESCE(t.%[1]s, s.%[1]s)", c) })
}

func pitsOf(s *model.Satellite) []*model.PIT {
	return slices.DeleteFunc(slices.Clone(s.Parent.PITs), func(pit *model.PIT) bool { return !slices.Contains(pit.Satellites, s) })
}

func addSatelliteTables(b *part.Builder, m *model.Satellite) {
	s := newSatellite(m)
	t := schema.Table{
		Purpose: tsql.Comment("A satellite of " + m.Parent.VaultObject("").Plain() + ": one row per change. " + m.Description),
		Columns: slices.Concat(vaultColumns, []schema.Column{
			schema.NotNull("_HashDiff", "binary(32)"),
			schema.NotNull("_IsDeleted", "bit"),
		}),
		Indexes: []schema.Index{schema.PrimaryKey("_KeyHash", "_LoadDate")},
		Parents: []string{m.Parent.ID()},
		Copies:  s.History,
		RowHash: &schema.RowHash{Column: "_HashDiff", Of: model.Idents(m.Columns)},
	}
	if s.Moves {
		t.Columns = append(t.Columns, schema.Column{Name: s.Driver(), Type: tsql.HashType})
		t.Indexes = append(t.Indexes, schema.IndexOn("Driver", s.Driver(), "_LoadDate"))
	}
	if s.HasGhost {
		t.Indexes = append(t.Indexes, jobIndex)
	}
	for _, c := range m.Columns {
		t.Columns = append(t.Columns, vaultColumn(c))
	}
	vaultTable(b, &m.Entity, "", t)
	if s.Shared {
		vaultTable(b, &m.Entity, "_Versions", schema.Table{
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
	vaultLoad(b, &m.Entity, "vault/satellite", s)
}
