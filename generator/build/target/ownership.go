package target

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Ownership decides whether a row of the user's table is the one that was loaded for a key.
// The identity alone cannot, since a table that is truncated gives the same value to another row.
type Ownership struct {
	target        *model.Table
	provesByKey   bool
	fingerprinted []*model.Column
	// ProvesByAll is set when the table has neither key nor match columns, so that all loaded columns are compared.
	ProvesByAll bool
}

// NewOwnership chooses the proof for a target that has a load.
func NewOwnership(t *model.Table) Ownership {
	o, to := Ownership{target: t}, t.Target.Load
	keyIsWritten := !slices.ContainsFunc(t.Key, func(c *model.Column) bool {
		return c.Load == model.Never || c.Load == model.InsertOnly && to.Match != nil
	})
	switch {
	case to.Identity == "":
	case keyIsWritten:
		o.provesByKey = true
	case to.Match != nil:
		o.fingerprinted = to.Match
	default:
		o.fingerprinted = model.Where(t.Columns, func(c *model.Column) bool { return c.Load == model.Always && !c.IsSelfReference() })
		o.ProvesByAll = len(o.fingerprinted) > 0
	}
	return o
}

// Address is the condition that joins the user's table to the key map, L2.<Name>_Loaded.
func (o Ownership) Address(row, loaded string) tsql.SQL {
	if to := o.target.Target.Load; to.Identity != "" {
		return equal([]*model.Column{{Name: string(to.Identity), Type: to.IdentityType}}, row, loaded)
	}
	address := equal(o.target.Key, row, loaded)
	if p := o.target.Target.Load.History; p != nil {
		address += tsql.F(" AND %s = %s.[_ValidFrom]", p.From.Of(row), loaded)
	}
	return address
}

// Proof is true while the addressed row is the one that was loaded. It is empty where the address is proof enough.
func (o Ownership) Proof(row, loaded string) tsql.SQL {
	switch {
	case o.provesByKey:
		return equal(o.target.Key, row, loaded)
	case len(o.fingerprinted) > 0:
		return tsql.F("(%[1]s.[_Fingerprint] IS NULL OR %[1]s.[_Fingerprint] = %s)", loaded, o.Fingerprint(row))
	}
	return ""
}

// Owned is Address and Proof.
func (o Ownership) Owned(row, loaded string) tsql.SQL {
	if proof := o.Proof(row, loaded); proof != "" {
		return o.Address(row, loaded) + "\nAND " + proof
	}
	return o.Address(row, loaded)
}

// Fingerprint hashes the columns of the user's row that stand in for its key. It is empty where none are needed.
func (o Ownership) Fingerprint(row string) tsql.SQL {
	if len(o.fingerprinted) == 0 {
		return ""
	}
	fields := model.Fields(o.fingerprinted, row)
	for i, f := range fields {
		if f.Type.Family() == tsql.Characters {
			fields[i].Value, fields[i].Type = "RTRIM("+tsql.AsUnicode(f.Value)+") COLLATE DATABASE_DEFAULT", tsql.LongText
		} else {
			fields[i].Value = tsql.F("TRY_CAST(%s AS %s)", f.Value, f.Type)
		}
	}
	return sqltype.RowHash(fields)
}
