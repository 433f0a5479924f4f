package layers

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// follow is the statements that resolve one column again in the stored versions s.
type follow struct {
	*part.Table
	Column  *model.Column
	Rows    tsql.SQL // the temporary table of the versions to look at
	Lookup  lookup
	Find    *find
	Value   conversion // of what was found
	IsSound tsql.SQL   // what was found fits the column
	Code    tsql.SQL   // as the log shows it
	Key     tsql.SQL
}

// addFollowing adds the procedure that resolves stored rows again, if the target has a column that needs it.
func addFollowing(b *part.Builder, t *part.Table) {
	var follows []follow
	for i, c := range t.Followed() {
		f := follow{Table: t, Column: c, Rows: "#again" + tsql.Int(i+1), Lookup: newLookup(c), Code: tsql.Null, Key: part.Label(t.Key, "s")}
		if c.Resolve.MatchesKey() {
			f.Lookup.Hash = c.ParentKey().Of("s")
		} else {
			from := tsql.F("%s AS a JOIN %s AS s ON s.[_VersionId] = a.[VersionId]", f.Rows, t.History())
			f.Find = new(newFind(c, i+1, from, deliveredCodes(c)))
			f.Lookup.Temp, f.Code = f.Find.Temp, deliveredValue([]*model.Column{c}, "s")
			f.Lookup.Codes, f.Lookup.Hash = codeHash(c, deliveredCodes(c))
		}
		if at := c.Resolve.At; at != nil {
			f.Lookup.Time = part.InUTC(at, at.Ident().Of("s"))
		}
		typed := newKeyHash([]*model.Column{c})
		f.Value = typed.convert(0, c.ValueReading(), "a.[Found]", c.Name)
		f.IsSound = typed.hash() + " IS NOT NULL"
		if !c.Required {
			f.IsSound = "(a.[Found] IS NULL OR " + f.IsSound + ")"
		}
		follows = append(follows, f)
	}
	if follows != nil {
		b.Module(schema.Procedure, t.Procedure("Resolve"), t.ID(), "target/resolve", follows)
	}
}

// Default is the text that stands in for a missing match.
func (f follow) Default() tsql.SQL { return tsql.Literal(*f.Column.Resolve.Default) }

// Differs is true where the column of the version s does not hold the value that was found.
func (f follow) Differs() tsql.SQL {
	hash := func(value tsql.SQL) tsql.SQL {
		return sqltype.RowHash([]tsql.Field{{Name: "v", Value: value, Type: f.Column.Type}})
	}
	return hash(f.Column.Ident().Of("s")) + " <> " + hash(f.Value.Alias.Of("")+".[Value]")
}
