package layers

import (
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/build/target"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// find is a temporary table of the codes that a column can be looked up in, with what each stands for.
type find struct {
	Column      *model.Column
	Temp        tsql.SQL
	Doing       tsql.Text
	From, Codes tsql.SQL
	Hash, Take  tsql.SQL
}

// code is how a looked-up value and its counterpart are read before they are compared.
var code = sqltype.Reading{Type: tsql.LongText, Trim: true, DecimalSeparator: "."}

// matchesKey reports whether a resolve can use the index on its target's key.
func matchesKey(r *model.Resolve) bool {
	return r.Target != nil && r.Filter == "" &&
		slices.EqualFunc(r.Match, r.Target.Key, func(name tsql.Ident, key *model.Column) bool { return strings.EqualFold(string(name), key.Name) })
}

// resolve adds the search for a column to the statement. It returns how many rows match and, if one does, its value as text.
func (y *typing) resolve(c *model.Column) (matches, found tsql.SQL) {
	r, alias := c.Resolve, tsql.Fit("for "+c.Name).Of("")
	var search tsql.SQL
	if matchesKey(r) {
		search = tsql.F("SELECT 1 AS [Matches], %s AS [Found]\n    FROM %s\n    WHERE m.[_KeyHash] = %s AND m.[_ValidTill] IS NULL AND m.[_IsDeleted] = 0",
			takenFromTarget(c), withIdentity(r, tsql.SQL(r.Target.History().String())), y.parentKey(c))
	} else {
		f := newFind(c, "#find"+tsql.SQL(strconv.Itoa(len(y.Finds)+1)))
		y.Finds = append(y.Finds, f)
		codes, hash := codeHash(c, tsql.Qualified("e", c.Inputs()))
		search = tsql.F("SELECT f.[Matches], f.[Found]\n    FROM %s\n    JOIN %s AS f ON f.[Hash] = %s", codes, f.Temp, hash)
	}
	y.Applies = append(y.Applies, "OUTER APPLY (\n    "+search+"\n) AS "+alias)
	matches, found = alias+".[Matches]", alias+".[Found]"
	if r.Lookup == nil || r.Lookup.Default == nil {
		return matches, found
	}
	unknown := matches + " IS NULL AND " + given(tsql.Qualified("e", c.Inputs()))
	return "CASE WHEN " + unknown + " THEN 1 ELSE " + matches + " END", "CASE WHEN " + unknown + " THEN " + tsql.Literal(*r.Lookup.Default) + " ELSE " + found + " END"
}

// parentKey types a column's inputs as the key of the target it points at, and hashes them.
func (y *typing) parentKey(c *model.Column) tsql.SQL {
	key := model.Fields(c.Resolve.Target.Key, "")
	var faults []tsql.SQL
	for i, name := range c.Inputs() {
		r := c.Resolve.Target.Key[i].ValueReading()
		key[i].Value = y.convert(r, name.Of("e"), "_key "+string(name))
		faults = append(faults, cutFaults(r, name.Of("e"), key[i].Value)...)
	}
	return hashUnless(faults, key)
}

// given is true when there is something to look up.
func given(inputs []tsql.SQL) tsql.SQL {
	return "(" + tsql.Join(tsql.Each(inputs, code.Given), " OR ") + ")"
}

// codeHash reads texts as codes, in a derived table, and hashes them.
func codeHash(c *model.Column, texts []tsql.SQL) (codes, hash tsql.SQL) {
	fields := make([]tsql.Field, len(texts))
	for i := range texts {
		name := tsql.Ident("Part" + strconv.Itoa(i+1))
		texts[i] = code.Text(texts[i]) + " AS " + name.Of("")
		fields[i] = tsql.Field{Value: name.Of("code"), Type: tsql.LongText, CaseSensitive: c.CaseSensitive}
	}
	return "(SELECT " + tsql.Join(texts, ", ") + ") AS code", tsql.KeyHash(fields)
}

func newFind(c *model.Column, temp tsql.SQL) find {
	r := c.Resolve
	f := find{Column: c, Temp: temp, Doing: tsql.Text("the " + c.Resolve.Rule() + " of " + c.Name)}
	if r.Lookup != nil && r.Lookup.Values != nil {
		values := tsql.Each(r.Lookup.Values, func(v model.Translation) tsql.SQL { return tsql.Row(tsql.Literal(v.From), tsql.Literal(v.To)) })
		f.From = "(VALUES\n    " + tsql.Join(values, ",\n    ") + "\n) AS m ([Code], [Value])"
		f.Codes, f.Hash = codeHash(c, []tsql.SQL{"m.[Code]"})
		f.Take = "m.[Value]"
		return f
	}
	f.Codes, f.Hash = codeHash(c, tsql.Each(r.Match, func(name tsql.Ident) tsql.SQL {
		return sqltype.TextOf(name.Of("m"), tsql.LongText)
	}))
	from := tsql.SQL(r.Table.String())
	if r.Target != nil {
		from = tsql.SQL(r.Target.Current().String())
	}
	if r.Filter != "" {
		from = "(SELECT * FROM " + from + " WHERE (" + r.Filter + "))"
	}
	f.From, f.Take = from+" AS m", sqltype.TextOf(r.Take.Of("m"), c.Type)
	if r.Target != nil {
		f.From, f.Take = withIdentity(r, from), takenFromTarget(c)
	}
	return f
}

func takesIdentity(r *model.Resolve) bool {
	return r.Target.Target.Load != nil && r.Take == r.Target.Target.Load.Identity
}

// withIdentity names a target's rows m and, where the identity is taken, keeps those that are in its table.
func withIdentity(r *model.Resolve, rows tsql.SQL) tsql.SQL {
	if !takesIdentity(r) {
		return rows + " AS m"
	}
	return tsql.F("%s AS m\n    JOIN %s AS k ON k.[_KeyHash] = m.[_KeyHash]\n    JOIN %s AS t ON %s",
		rows, r.Target.Loaded(), r.Target.Target.Load.Table, tsql.Indent(target.NewOwnership(r.Target).Owned("t", "k"), 8))
}

func takenFromTarget(c *model.Column) tsql.SQL {
	r := c.Resolve
	if takesIdentity(r) {
		return sqltype.TextOfKnown(r.Take.Of("k"), r.Target.Target.Load.IdentityType, c.Type)
	}
	return sqltype.TextOfKnown(r.Take.Of("m"), r.Target.Column(string(r.Take)).Type, c.Type)
}

// searched names what a column is looked up in.
func searched(r *model.Resolve) string {
	switch {
	case r.Lookup != nil:
		return "The lookup " + r.Lookup.Name
	case r.Target != nil:
		return r.Target.ID()
	default:
		return r.Table.Plain()
	}
}
