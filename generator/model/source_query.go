package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// sourceQuery is the SELECT of a target with a source. It reads the keys that have changed, or whose parents have.
type sourceQuery struct {
	root  *reached
	paths []string
	list  []tsql.SQL
}

// reached is the source, or a table that a path leads to.
type reached struct {
	table   *Table
	alias   tsql.Ident
	child   *reached  // the table before it on the path
	through []*Column // of child
	parents []*reached
}

// reach returns the table that a reference leads to.
func (r *reached) reach(way Reference, step string) *reached {
	for _, known := range r.parents {
		if known.table == way.Parent && slices.Equal(known.through, way.Columns) {
			return known
		}
	}
	parent := &reached{table: way.Parent, alias: tsql.Fit(string(r.alias) + "." + step), child: r, through: way.Columns}
	r.parents = append(r.parents, parent)
	return parent
}

// all lists the table and those behind it, each before its parents.
func (r *reached) all() []*reached {
	all := []*reached{r}
	for _, parent := range r.parents {
		all = append(all, parent.all()...)
	}
	return all
}

// addIndexes lets the query find the rows that point at a parent, and the versions of a key.
func (r *reached) addIndexes(readsVersions bool) {
	add := func(t *Table, index schema.Index) {
		if !slices.ContainsFunc(t.Indexes, func(other schema.Index) bool { return other.Suffix == index.Suffix }) {
			t.Indexes = append(t.Indexes, index)
		}
	}
	if readsVersions && !r.table.IsOrdered() {
		add(r.table, schema.IndexOn("Key", "_KeyHash"))
	}
	if r.child != nil && !slices.ContainsFunc(r.through, func(c *Column) bool { return c.Type.Length == tsql.Max }) {
		add(r.child.table, schema.IndexOn("By_"+strings.Join(Names(r.through), "_"), Idents(r.through)...))
	}
}

func (q *sourceQuery) selects(path string, owner *reached, c *Column) {
	if indexFold(q.paths, path) < 0 {
		q.paths, q.list = append(q.paths, path), append(q.list, tsql.F("%s.%s AS %s", owner.alias, c.Ident(), tsql.Ident(path)))
	}
}

// sql returns each key's latest state or, with versions, its state at every moment at which one of the tables has changed.
func (q *sourceQuery) sql(versions bool) tsql.SQL {
	root := q.root
	var changed, moments, joins []tsql.SQL
	for _, r := range root.all() {
		changed = slices.Insert(changed, 0, r.changedKeys())
		if !versions {
			joins = append(joins, tsql.F("LEFT JOIN %s AS %s ON %[2]s.[_KeyHash] = %s AND %[2]s.[_ValidTill] IS NULL",
				r.table.History(), r.alias, r.hash()))
			continue
		}
		moments = append(moments, r.moments())
		joins = append(joins, tsql.F("OUTER APPLY (\n    SELECT TOP (1) * FROM %s AS v WHERE v.[_KeyHash] = %s\n    ORDER BY %s) AS %s",
			r.table.History(), r.hash(), VersionOrder("m.[At]"), r.alias))
	}
	list, where := append(slices.Clip(q.list), tsql.F("s.[_IsDeleted] AS %s", tsql.Ident(isGoneColumn))), tsql.SQL("")
	if versions {
		list = append(list, tsql.F("m.[At] AS %s", tsql.Ident(changedAtColumn)))
		joins = slices.Insert(joins, 0, "CROSS APPLY (\n    "+tsql.Indent(tsql.Join(moments, "\nUNION\n"), 4)+") AS m")
	} else if !root.table.CanDelete() {
		where = "\nWHERE s.[_IsDeleted] = 0"
	}
	return tsql.F("WITH %s\nSELECT\n    %s\nFROM %s AS k\n%s%s",
		tsql.Join(changed, ",\n"), tsql.Join(list, ",\n    "), root.changedName(), tsql.Join(joins, "\n"), where)
}

// hash is the key hash of the row to join.
func (r *reached) hash() tsql.SQL {
	if r.child == nil {
		return "k.[_KeyHash]"
	}
	fields := Fields(r.through, r.child.alias.String())
	for i, key := range r.table.Key {
		fields[i].CaseSensitive = key.CaseSensitive
	}
	return sqltype.KeyHash(fields)
}

func (r *reached) changedName() tsql.Ident { return tsql.Fit("changed " + string(r.alias)) }

// changedKeys is the common table expression of the keys that have changed or point at one that has. TOP makes each parent a seek.
func (r *reached) changedKeys() tsql.SQL {
	columns, history := tsql.SQL("v.[_KeyHash]"), r.table.History()
	if r.child != nil {
		columns = tsql.Join(tsql.Qualified("v", Idents(r.table.Key)), ", ")
	}
	sql := tsql.F("%s AS (\n    SELECT DISTINCT %s FROM %s AS v WHERE v.[_JobInstanceId] > @Since", r.changedName(), columns, history)
	for _, parent := range r.parents {
		var equal []tsql.SQL
		for i, c := range parent.through {
			ours, theirs := c.Ident().Of("v"), parent.table.Key[i].Ident().Of("p")
			test := ours + " = " + theirs
			if c.Type.IsText() { // the second test is for a collation that tells apart what a key does not
				test = tsql.F("(%s OR N'I' <> N'i' AND %s = %s)", test, tsql.Fold(tsql.AsUnicode(ours)), tsql.Fold(tsql.AsUnicode(theirs)))
			}
			equal = append(equal, test)
		}
		sql += tsql.F("\n    UNION\n    SELECT %[1]s FROM %s AS p\n    CROSS APPLY (SELECT TOP (2147483647) %[1]s FROM %[3]s AS v WHERE %s)"+
			" AS v\n    WHERE @Since > 0", columns, parent.changedName(), history, tsql.Join(equal, " AND "))
	}
	return sql + ")"
}

// moments selects the starts of the table's versions that fall within a version of the key k that leads to them.
func (r *reached) moments() tsql.SQL {
	var joins, within tsql.SQL
	step := r
	for ; step.child != nil; step = step.child {
		joins = tsql.F("\nJOIN %s AS %s ON %[2]s.[_KeyHash] = %s", step.table.History(), step.alias, step.hash()) + joins
		within = tsql.F(" AND %[1]s.[_ValidFrom] > s.[_ValidFrom] AND (s.[_ValidTill] IS NULL OR %[1]s.[_ValidFrom] < s.[_ValidTill])", r.alias)
	}
	return tsql.F("SELECT %s.[_ValidFrom] AS [At] FROM %s AS [s]%s\nWHERE s.[_KeyHash] = k.[_KeyHash]%s",
		r.alias, step.table.History(), joins, within)
}

// HasBegun is true if the time start has come at another. A correction starts some microseconds after the delivery
// that it corrects, and is meant to hold from the same time, so less than a millisecond does not count.
func HasBegun(start, at tsql.SQL) tsql.SQL {
	return tsql.F("DATEDIFF_BIG(microsecond, %s, %s) < 1000", at, start)
}

// VersionOrder puts first, of a key's versions v, the last that has begun at a time, or else the earliest.
func VersionOrder(at tsql.SQL) tsql.SQL {
	return tsql.F("CASE WHEN %s THEN v.[_ValidFrom] END DESC, v.[_ValidFrom]", HasBegun("v.[_ValidFrom]", at))
}
