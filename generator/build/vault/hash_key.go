package vault

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// ghost is the hash that stands for a key that is NULL, and for the satellite row of a key that has none yet.
const ghost tsql.SQL = "CAST(0x00 AS binary(32))"

// hashKey is the data of vault_keyed, which computes the hash of a hub or link for the row s of a source's history.
type hashKey struct {
	History tsql.Object
	Roles   []tsql.SQL // the select list of a link's alias r
	Hash    tsql.SQL
}

func newHashKey(m *model.Mapping) hashKey {
	k := hashKey{History: m.Source.History()}
	if len(m.Keys) == 1 {
		k.Hash = hubHash(m.Keys[0], m.Source)
		return k
	}
	for i, key := range m.Keys {
		hash := hubHash(key, m.Source)
		if canChange(key.Columns) {
			hash = "ISNULL(" + hash + ", " + ghost + ")"
		}
		k.Roles = append(k.Roles, tsql.F("%s AS [Hub%d]", hash, i+1))
	}
	if k.Hash = hashOfRoles(m, m.Keys); m.Payload != nil {
		k.Hash = "s.[_KeyHash]" // a non-historized link has one row per source row, whatever its roles
	}
	return k
}

// expressions lists the SQL that decides the hash.
func (k hashKey) expressions() []tsql.SQL { return append(slices.Clone(k.Roles), k.Hash) }

// canChange reports whether one of the columns is outside the source's key, so that it can change or be NULL.
func canChange(columns []*model.Column) bool {
	return slices.ContainsFunc(columns, func(c *model.Column) bool { return !c.IsKey })
}

// hubHash is a hub's hash for the row s of a source's history. It is NULL when a part of the key is.
func hubHash(k *model.HubKey, source *model.Table) tsql.SQL {
	switch {
	case k.Prefix != "":
		return prefixedHash(tsql.Literal(k.Prefix), k.Columns)
	case slices.Equal(k.Columns, source.Key):
		return "s.[_KeyHash]"
	}
	return sqltype.KeyHash(model.Fields(k.Columns, "s"))
}

func prefixedHash(prefix tsql.SQL, key []*model.Column) tsql.SQL {
	return sqltype.KeyHash(slices.Insert(model.Fields(key, "s"), 0, tsql.Field{Value: prefix, Type: keyPrefix.Type}))
}

// roleHash is the hash of one of a link mapping's keys, under the alias r.
func roleHash(m *model.Mapping, key *model.HubKey) tsql.SQL {
	return tsql.F("r.[Hub%d]", slices.Index(m.Keys, key)+1)
}

func hashOfRoles(m *model.Mapping, keys []*model.HubKey) tsql.SQL {
	field := func(key *model.HubKey) tsql.Field { return tsql.Field{Value: roleHash(m, key), Type: tsql.HashType} }
	return sqltype.KeyHash(slice.Map(keys, field))
}
