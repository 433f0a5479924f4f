package migration

import (
	"cmp"
	"slices"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// alteration is the data of the templates that change a table which stays.
type alteration struct{ *diff.Alteration }

func (d *draft) alterTables() {
	setAside := slices.ContainsFunc(d.plan.Altered, func(a *diff.Alteration) bool { return alteration{a}.redefines() })
	if setAside {
		d.add("migration/set_aside", nil)
	}
	for _, a := range d.plan.Altered {
		d.alterTable(alteration{a})
	}
	if setAside {
		d.add("migration/put_back", nil)
	}
}

func (d *draft) alterTable(a alteration) {
	comments, batches := d.comments, len(d.batches)
	d.commentOn(a.Changes())
	d.add("migration/drop_and_rename", a)
	for _, p := range a.Kept {
		if p.Redefined() {
			d.redefine(a.New, p)
		}
	}
	d.add("migration/add_and_rehash", a)
	if len(d.batches) == batches {
		d.comments = comments
	}
}

func (a alteration) redefines() bool { return slices.ContainsFunc(a.Kept, diff.ColumnPair.Redefined) }

// IsEmptied reports whether a transient table must be truncated before it can be changed.
func (a alteration) IsEmptied() bool {
	return diff.Transient(a.New) &&
		(len(a.AddedIndexes) > 0 || a.redefines() || slices.ContainsFunc(a.Added, func(c *schema.Column) bool { return c.NotNull }))
}

// DroppedDefaults names the default constraints that change or whose column is dropped.
func (a alteration) DroppedDefaults() (constraints []tsql.Object) {
	for _, p := range a.Kept {
		if p.Old.Default != "" && p.Old.Default != p.New.Default {
			constraints = append(constraints, a.New.Default(p.Old.Name))
		}
	}
	for _, c := range a.Dropped {
		if c.Default != "" {
			constraints = append(constraints, a.New.Default(c.Name))
		}
	}
	return constraints
}

// Renames lists the renames of columns in an order that can be executed.
func (a alteration) Renames() []rename {
	var renames []rename
	for _, p := range a.Kept {
		if p.Renamed() {
			renames = append(renames, rename{p.Old.Name, p.New.Name})
		}
	}
	return inOrder(renames)
}

// ClearsRawHash reports whether the hashes of delivered text, which skip_unchanged stores, no longer match the stored values.
func (a alteration) ClearsRawHash() bool {
	const rawHash = "_RawHash"
	return a.New.Role == schema.Stored && a.New.Column(rawHash) != nil && a.Old.Column(rawHash) != nil &&
		(a.Rehash || len(a.Dropped) > 0 || a.redefines())
}

// RowHash is the hash that a version's values get under the new columns. With the old one they would look changed.
func (a alteration) RowHash() tsql.SQL {
	return sqltype.RowHash(slice.Map(a.New.RowHash.Of, func(name tsql.Ident) tsql.Field {
		return tsql.Field{Name: string(name), Value: name.Of(""), Type: a.New.Column(name).Type}
	}))
}

// IndexesToDrop lists the clustered index last, because dropping it rebuilds those that are left.
func (a alteration) IndexesToDrop() []schema.Index {
	indexes := slices.Clone(a.DroppedIndexes)
	if i := slices.IndexFunc(indexes, func(index schema.Index) bool { return index.Clustered }); i >= 0 {
		indexes = append(slices.Delete(indexes, i, i+1), a.DroppedIndexes[i])
	}
	return indexes
}

// IndexesToRebuild lists the indexes that stay while the table's storage changes.
func (a alteration) IndexesToRebuild() (indexes []schema.IndexDefinition) {
	for _, index := range a.KeptIndexes {
		if a.Old.Storage != a.New.Storage {
			definition := a.DefineIndex(index)
			definition.IsRebuild = true
			indexes = append(indexes, definition)
		}
	}
	return indexes
}

// DefineIndex spells out the defaults where the table had other settings, which the index would otherwise inherit.
func (a alteration) DefineIndex(index schema.Index) schema.IndexDefinition {
	definition := a.New.DefineIndex(index)
	if a.Old.Storage.Compression != "" && !index.Columnstore {
		definition.Compression = cmp.Or(definition.Compression, "NONE")
	}
	if a.Old.Storage.Filegroup != "" {
		definition.Filegroup = cmp.Or(definition.Filegroup, schema.DefaultFilegroup)
	}
	return definition
}
