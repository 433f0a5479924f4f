package part

import (
	"slices"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// SearchFields are the columns that L2 keeps beside a followed column, so that it can be resolved again:
// the number of matches, and the parent's key hash or else the codes.
func SearchFields(c *model.Column, alias string) []tsql.Field {
	field := func(name tsql.Ident, t tsql.Type) tsql.Field {
		return tsql.Field{Name: string(name), Value: name.Of(alias), Type: t}
	}
	fields := []tsql.Field{field(c.Matches(), tsql.MustType("int"))}
	if c.Resolve.MatchesKey() {
		return append(fields, field(c.ParentKey(), tsql.HashType))
	}
	for _, name := range c.Inputs() {
		fields = append(fields, field(model.DeliveredName(name), tsql.LongText))
	}
	return fields
}

// searchFields lists them for all followed columns. They are stored like columns whose changes are not tracked.
func searchFields(t *model.Table, alias string) (fields []tsql.Field) {
	for _, c := range t.Followed() {
		fields = append(fields, SearchFields(c, alias)...)
	}
	return fields
}

// KeepsParentKey reports whether L1 and L2 hold the key hash of the row that a column points at.
func (t *Table) KeepsParentKey(c *model.Column) bool {
	return c.IsSelfReference() || c.Resolve != nil && slices.Contains(t.Followed(), c) && c.Resolve.MatchesKey()
}

// IsUnresolved is true for the versions in L2 whose followed column still waits for its match.
func (t *Table) IsUnresolved(c *model.Column, alias string) tsql.SQL {
	test := c.Matches().Of(alias) + " = 0"
	if c.Resolve.MatchesKey() {
		test += " AND " + c.ParentKey().Of(alias) + " IS NOT NULL"
	}
	return test + t.AndIsFollowed(alias)
}

// AndIsFollowed narrows a condition to the versions that are resolved again. Where changes bring their own times, that
// is all of them, since the SELECT may send an old one again and it must still equal its version.
func (t *Table) AndIsFollowed(alias string) tsql.SQL {
	test := " AND " + tsql.Ident("_IsDeleted").Of(alias) + " = 0"
	if t.KeepsEachChange() {
		return test
	}
	return test + " AND " + tsql.Ident("_ValidTill").Of(alias) + " IS NULL"
}
