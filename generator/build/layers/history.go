package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/target"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// historizing is the statements that write the typed rows s to the history h.
type historizing struct {
	*part.Table
}

// ValidFrom is the time of the change c.
func (h historizing) ValidFrom() tsql.SQL {
	if h.Scope != nil || h.Changes != nil && h.Changes.At != nil {
		return "c.[ValidFrom]"
	}
	return "@AsOf"
}

// ChangedAt is the time, in UTC, of the change s of a feed. Without one, the job's time counts.
func (h historizing) ChangedAt() tsql.SQL {
	at := h.Changes.At
	if at == nil {
		return "CAST(NULL AS datetime2(7))"
	}
	return part.InUTC(at, at.Ident().Of("s"))
}

// Kept lists the columns in which a delete keeps the last values of its key.
func (h historizing) Kept() []tsql.Ident {
	own := model.Idents(slices.Concat(h.Key, h.Changes.Columns()))
	return slices.DeleteFunc(slices.Clone(h.Stored), func(name tsql.Ident) bool { return slices.Contains(own, name) })
}

// shown is a column as a preview shows it: in the typed row s, in the change f before it, and in the history h.
type shown struct {
	Name, New, Former, Stored tsql.SQL
	Masked                    bool
}

// Shown lists the columns that can change.
func (h historizing) Shown() (all []shown) {
	for _, c := range model.Where(h.Columns, func(c *model.Column) bool { return !c.IsKey }) {
		all = append(all, shown{tsql.Literal(c.Name), part.TypedText(c, "s"), part.TypedText(c, "f"), part.TypedText(c, "h"), c.Masked})
	}
	return all
}

// Label names a row by its key or, without one, by its first values.
func (h historizing) Label(alias string) tsql.SQL {
	columns := h.Key
	if !h.HasKey() {
		columns = h.Columns[:min(4, len(h.Columns))]
	}
	return part.Label(columns, alias)
}

// DeliveredScope is the hash of the scope of the typed row s. It is NULL where the scope cannot be read.
func (h historizing) DeliveredScope() tsql.SQL { return typedKeyHash(h.Scope, nil) }

// DeliveredNames are the columns of the row s that hold the input.
func (h historizing) DeliveredNames() []tsql.SQL {
	return tsql.Each(h.Inputs, func(in part.Input) tsql.SQL { return in.Delivered().Of("s") })
}

// TextHash tells whether two rejected rows were delivered alike.
func (h historizing) TextHash() tsql.SQL {
	return tsql.TextHash("N''", append(h.DeliveredNames(), "s.[_Faults]"))
}

// SelectedScope hashes the scope of the row q of a target's SELECT. It is nil if that takes more than a conversion.
func (h historizing) SelectedScope() *KeyText {
	if !hasPlainScope(h.Table) {
		return nil
	}
	return newKeyText(h.Table.Table, h.Scope, func(_ int, c *model.Column) tsql.SQL { return extracted(h.Table, part.Input{Column: c}) })
}

func hasPlainScope(t *part.Table) bool {
	return !slices.ContainsFunc(t.Scope, func(c *model.Column) bool { return c.Resolve != nil || c.Prepare != "" })
}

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
