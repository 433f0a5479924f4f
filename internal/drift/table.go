package drift

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

func (c *comparison) columns(t *schema.Table, o *object) {
	live := schema.Table{Columns: o.columns}
	for _, want := range t.Columns {
		switch got := live.Column(want.Name); {
		case got == nil:
			c.differs(t.Name, "column %s is missing", string(want.Name))
		case c.declaration(*got) != c.declaration(want):
			c.differs(t.Name, "column %s is %s and should be %s", string(want.Name), c.declaration(*got), c.declaration(want))
		case want.Default != "" && got.Default == "":
			c.differs(t.Name, "column %s has lost its default", string(want.Name))
		}
	}
	for _, got := range o.columns {
		if t.Column(got.Name) == nil {
			c.differs(t.Name, "column %s is not in the metadata", string(got.Name))
		}
	}
}

func (c *comparison) declaration(column schema.Column) string {
	if family := column.Type.Family(); c.isBabelfish && (family == tsql.Time || family == tsql.DateTime || family == tsql.DateTimeOffset) {
		column.Type.Scale = min(column.Type.Scale, 6)
	}
	text := column.Type.String()
	switch {
	case column.Identity:
		return text + " IDENTITY"
	case column.NotNull:
		return text + " NOT NULL"
	default:
		return text + " NULL"
	}
}

func (c *comparison) indexes(t *schema.Table, o *object) {
	rest := slices.Clone(o.indexes)
	for _, want := range t.Indexes {
		name := string(t.IndexName(want))
		i := slices.IndexFunc(rest, func(got *index) bool {
			return strings.EqualFold(got.name, name) || c.isBabelfish && c.shape(got.Index) == c.shape(want)
		})
		switch {
		case i < 0:
			c.differs(t.Name, "index %s is missing", name)
			continue
		case rest[i].disabled:
			c.differs(t.Name, "index %s is disabled", name)
		case c.shape(rest[i].Index) != c.shape(want):
			c.differs(t.Name, "index %s is %s and should be %s", name, c.shape(rest[i].Index), c.shape(want))
		case !c.isBabelfish:
			c.storage(t, rest[i])
		}
		rest = slices.Delete(rest, i, i+1)
	}
	for _, got := range rest {
		if got.Unique {
			c.differs(t.Name, "unique index %s is not in the metadata, and can make a run fail", got.name)
		} else {
			c.added(t.Name, "index "+got.name+" was not deployed by etlgen")
		}
	}
}

// storage compares what the metadata declares. Compression that a DBA has added is only noted, and any filegroup may be the default.
func (c *comparison) storage(t *schema.Table, got *index) {
	want, compression := string(t.Storage.RowCompression()), strings.ToLower(got.compression)
	switch {
	case got.Columnstore:
	case want == "" && compression != "none":
		c.added(t.Name, "index "+got.name+" has "+compression+" compression, which the metadata does not declare")
	case want != "" && !strings.EqualFold(compression, want):
		c.differs(t.Name, "the compression of index %s is %s and should be %s", got.name, compression, t.Storage.Compression)
	}
	if filegroup := string(t.Storage.Filegroup); filegroup != "" && !strings.EqualFold(got.filegroup, filegroup) {
		c.differs(t.Name, "index %s is on filegroup %s and should be on %s", got.name, got.filegroup, filegroup)
	}
}

// shape describes an index in a form that is the same for the server's catalog and the metadata.
func (c *comparison) shape(index schema.Index) string {
	if index.Columnstore {
		return "clustered columnstore"
	}
	lower := func(name tsql.Ident) string { return strings.ToLower(string(name)) }
	text := "(" + strings.Join(slice.Map(index.Columns, lower), ", ") + ")"
	if index.Clustered && !c.isBabelfish {
		text = "clustered " + text
	}
	if index.Primary {
		text = "primary key " + text
	} else if index.Unique {
		text = "unique " + text
	}
	if len(index.Include) > 0 {
		text += " include (" + strings.Join(slices.Sorted(slices.Values(slice.Map(index.Include, lower))), ", ") + ")"
	}
	if index.Where != "" && !c.isBabelfish {
		text += " where"
		for _, token := range tsql.Code(string(index.Where)) {
			if !token.Is("(") && !token.Is(")") {
				text += " " + token.Name()
			}
		}
	}
	return strings.ToLower(text)
}
