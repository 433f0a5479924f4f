package target

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// mostClusteredBytes is SQL Server's limit for the key of a clustered index.
const mostClusteredBytes = 900

// AddCreated adds the table that a target loads, if load.create gives it to etlgen.
func AddCreated(b *part.Builder, t *model.Table) {
	to := t.Target.Load
	if to == nil || !to.IsCreated {
		return
	}
	name := to.Table.WithSchema()
	s := schema.Table{
		Name: tsql.Object{Schema: name[0], Name: name[1]}, Role: schema.Stored, IsUsers: true, Owner: t.ID(), OwnerWas: "target." + t.Was,
		Origin: tsql.Comment(t.File), Purpose: tsql.Comment(t.Description),
	}
	add := func(c schema.Column) {
		if c.Name != "" {
			s.Columns = append(s.Columns, c)
		}
	}
	add(schema.Column{Name: to.Identity, Type: to.IdentityType, NotNull: true, Identity: true})
	for _, c := range model.Where(t.Columns, func(c *model.Column) bool { return c.Load != model.Never }) {
		column := part.StoredColumn(c)
		column.NotNull = c.IsKey && to.Identity == "" // the unknown member has no business key
		add(column)
	}
	if p := to.History; p != nil {
		add(schema.NotNull(p.From, "datetime2(7)").WithDefault("'19000101'"))
		add(schema.Nullable(p.Till, "datetime2(7)"))
		add(schema.NotNull(p.Current, "bit").WithDefault("1"))
	}
	add(schema.NotNull(to.FlagColumn, "bit").WithDefault("0"))
	s.Indexes = createdIndexes(t)
	b.Tables = append(b.Tables, s)
}

// createdIndexes find a row by its identity, by its key and by each of its parents.
func createdIndexes(t *model.Table) (indexes []schema.Index) {
	to := t.Target.Load
	key, width := schema.Index{Suffix: "Key", Unique: true, Columns: model.Idents(t.Key)}, 0
	for _, c := range t.Key {
		width += c.Type.Size()
		key.Unique = key.Unique && (!c.CaseSensitive || !c.Type.IsText()) // the table's collation may ignore case
	}
	if to.History != nil {
		key.Columns, width = append(key.Columns, to.History.From), width+8
	}
	if to.Identity != "" {
		indexes = append(indexes, schema.PrimaryKey(to.Identity))
	} else if key.Unique && width <= mostClusteredBytes {
		key = schema.PrimaryKey(key.Columns...)
	}
	if !slices.ContainsFunc(t.Key, func(c *model.Column) bool { return c.Load == model.Never }) {
		indexes = append(indexes, key)
	}
	for _, c := range t.Columns {
		if r := c.Resolve; r != nil && r.TakesIdentity() && c.Load != model.Never && c != t.Key[0] {
			indexes = append(indexes, schema.IndexOn("By_"+c.Name, c.Ident()))
		}
	}
	return indexes
}
