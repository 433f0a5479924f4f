package diff

import (
	"slices"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Alteration is what happens to a table that stays.
type Alteration struct {
	Old, New       *schema.Table
	Dropped, Added []*schema.Column
	Kept           []ColumnPair

	// An index that changes, or holds a column that does, is among both the dropped and the added.
	DroppedIndexes, AddedIndexes []schema.Index
	KeptIndexes                  []schema.Index

	Rehash      bool
	Derivations []Derivation

	copied *Alteration
}

// ColumnPair is a column before and after.
type ColumnPair struct{ Old, New *schema.Column }

// Renamed reports a new name, even if only the letter case differs.
func (p ColumnPair) Renamed() bool { return p.Old.Name != p.New.Name }

// Redefined reports a change that takes an ALTER COLUMN.
func (p ColumnPair) Redefined() bool {
	return p.Old.Type != p.New.Type || p.Old.NotNull != p.New.NotNull
}

// Retyping is the pair's change of type.
func (p ColumnPair) Retyping() sqltype.Retyping {
	return sqltype.Retyping{From: p.Old.Type, To: p.New.Type}
}

// InPlace reports that SQL Server only changes its catalog, so that plain indexes on the column can stay.
func (p ColumnPair) InPlace() bool { return p.Old.NotNull == p.New.NotNull && p.Retyping().InPlace() }

// alter compares two versions of a table. Copied is what happens to the history that it copies its columns from, if anything.
func alter(old, t *schema.Table, copied *Alteration) *Alteration {
	a := &Alteration{Old: old, New: t, copied: copied, Kept: make([]ColumnPair, 0, len(t.Columns))}
	origins := match(old.Columns, t.Columns, func(c *schema.Column) (string, string) { return fold(c.Name), fold(c.Was) })
	kept := map[*schema.Column]bool{}
	for i, origin := range origins {
		c := &t.Columns[i]
		if origin == nil || copied.renamesElsewhere(origin.Name, c.Name) ||
			Transient(t) && !(sqltype.Retyping{From: origin.Type, To: c.Type}).Direct() {
			a.Added = append(a.Added, c)
		} else {
			a.Kept, kept[origin] = append(a.Kept, ColumnPair{origin, c}), true
		}
	}
	for i := range old.Columns {
		if !kept[&old.Columns[i]] {
			a.Dropped = append(a.Dropped, &old.Columns[i])
		}
	}
	a.compareIndexes()
	a.compareDerived()
	a.Rehash = !Transient(t) && old.RowHash != nil && t.RowHash != nil &&
		(slices.ContainsFunc(a.Kept, a.rehashes) || slices.ContainsFunc(a.Dropped, func(c *schema.Column) bool { return hashed(old, c) }))
	return a
}

// renamesElsewhere reports whether the column from is renamed to anything other than to.
func (a *Alteration) renamesElsewhere(from, to tsql.Ident) bool {
	if a == nil {
		return false
	}
	p, kept := a.pair(from)
	return kept && fold(p.New.Name) != fold(to)
}

func hashed(t *schema.Table, c *schema.Column) bool {
	return t.RowHash != nil && slices.Contains(t.RowHash.Of, c.Name)
}

// rehashes reports whether a column now adds something else to the row hash.
func (a *Alteration) rehashes(p ColumnPair) bool {
	was, is := hashed(a.Old, p.Old), hashed(a.New, p.New)
	return was != is || is && (fold(p.Old.Name) != fold(p.New.Name) || !p.Retyping().KeepsHash())
}

func (a *Alteration) pair(oldName tsql.Ident) (ColumnPair, bool) {
	p := slice.Find(a.Kept, func(p ColumnPair) bool { return p.Old.Name == oldName })
	return p, p.Old != nil
}

func (a *Alteration) compareIndexes() {
	a.AddedIndexes = slices.Clone(a.New.Indexes)
	// Dropping or creating a clustered columnstore index rebuilds all others. It is dropped because it can make ALTER COLUMN fail.
	was, is := a.Old.Storage.Compression == schema.Columnstore, a.New.Storage.Compression == schema.Columnstore
	if was != is || was && slices.ContainsFunc(a.Kept, ColumnPair.Redefined) {
		a.DroppedIndexes = a.Old.Indexes
		return
	}
	for _, old := range a.Old.Indexes {
		if i := slices.IndexFunc(a.AddedIndexes, func(index schema.Index) bool { return a.survives(old, index) }); i >= 0 {
			a.KeptIndexes = append(a.KeptIndexes, a.AddedIndexes[i])
			a.AddedIndexes = slices.Delete(a.AddedIndexes, i, i+1)
		} else {
			a.DroppedIndexes = append(a.DroppedIndexes, old)
		}
	}
}

func (a *Alteration) survives(old, index schema.Index) bool {
	same := func(oldName, name tsql.Ident) bool {
		p, kept := a.pair(oldName)
		return kept && p.New.Name == name && (!p.Redefined() || p.InPlace() && !old.Primary)
	}
	return old.Suffix == index.Suffix && old.Primary == index.Primary && old.Unique == index.Unique &&
		old.Clustered == index.Clustered && old.Where == index.Where &&
		slices.EqualFunc(old.Columns, index.Columns, same) && slices.EqualFunc(old.Include, index.Include, same)
}

// DropsVersions reports the step from SCD2 to SCD1.
func (a *Alteration) DropsVersions() bool { return a.New.IsSCD1 && !a.Old.IsSCD1 }

// ChangesDeclaredColumns reports whether any column is dropped or changed, or a declared one is added.
func (a *Alteration) ChangesDeclaredColumns() bool {
	isDeclared := func(c *schema.Column) bool { return c.Name[0] != '_' }
	return len(a.Dropped) > 0 || slices.ContainsFunc(a.Added, isDeclared) ||
		slices.ContainsFunc(a.Kept, func(p ColumnPair) bool { return p.Renamed() || p.Redefined() })
}
