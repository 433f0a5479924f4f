package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/target"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Tiebreakers lists the columns that order the rows of one key and time.
func (h historizing) Tiebreakers() []tsql.Ident { return model.Idents(h.Changes.OrderBy) }

// ContentHash hashes the values of the row s whose change starts a version. A column in changes counts only if it is loaded.
func (h historizing) ContentHash() tsql.SQL {
	return sqltype.RowHash(slices.DeleteFunc(h.Fields("s", false), func(f tsql.Field) bool {
		c := h.Column(f.Name)
		return slices.Contains(h.Changes.Columns(), c) && c.Load == model.Never
	}))
}

// VersionValues is the select list of the template version_values.
func (h historizing) VersionValues() []tsql.SQL {
	kept := h.Kept()
	return tsql.Each(h.Stored, func(name tsql.Ident) tsql.SQL {
		if slices.Contains(kept, name) {
			return tsql.F("COALESCE(fr.%[1]s, fh.%[1]s) AS %[1]s", name)
		}
		return tsql.F("COALESCE(r.%[1]s, h.%[1]s) AS %[1]s", name)
	})
}

// AdoptsPeriods joins the typed row s to the rows t of its key in the user's table. It is empty where no such row has a surrogate key.
func (h historizing) AdoptsPeriods() tsql.SQL {
	if to := h.Target.Load; !h.LoadsHistory() || to.Identity == "" || to.IsCreated {
		return ""
	}
	return target.NewOwnership(h.Table.Table).Proof("t", "s")
}

// HasBegun is true if a start has come at @Time.
func (historizing) HasBegun(start tsql.SQL) tsql.SQL { return model.HasBegun(start, "@Time") }
