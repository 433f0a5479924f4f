package layers

import (
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/target"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// mostJoins bounds a statement, counted after its functions are inlined. SQL Server gives up on good plans for far more.
const mostJoins = 80

// lookupStatement is one UPDATE that looks up some columns of the rows s.
type lookupStatement struct {
	Lookups     []lookup
	Assignments []tsql.SQL
	ShortInputs []tsql.SQL

	joins int
}

// lookup searches for one column: by key in a target's history, or by the hash of its codes in Temp.
// A self-reference searches nothing, and only types its key.
type lookup struct {
	searched
	Alias       tsql.Ident
	Conversions []conversion // of the inputs, to the parent's key
	Temp        tsql.SQL
}

// searched is the rows m in which a column is looked up.
type searched struct {
	*model.Resolve
	Owned       tsql.SQL // where a target's identity is taken: the row t of the user's table belongs to the key k
	Codes       []tsql.SQL
	Hash, Taken tsql.SQL
}

// find fills the temporary table of a lookup.
type find struct {
	searched
	Column *model.Column
	Temp   tsql.SQL
}

// matchesKey reports whether a resolve can use the index on its target's key.
func matchesKey(r *model.Resolve) bool {
	isColumn := func(name tsql.Ident, key *model.Column) bool { return strings.EqualFold(string(name), key.Name) }
	return r.Target != nil && r.Filter == "" && slices.EqualFunc(r.Match, r.Target.Key, isColumn)
}

func takesIdentity(r *model.Resolve) bool {
	return r.Target.Target.Load != nil && r.Take == r.Target.Target.Load.Identity
}

func (y *typing) addLookup(c *model.Column) {
	l := lookup{searched: newSearched(c), Alias: tsql.Fit("for " + c.Name)}
	texts := tsql.Each(c.Inputs(), func(name tsql.Ident) tsql.SQL { return part.Input{Name: name}.Delivered().Of("s") })
	joins := 3
	if c.IsSelfReference() || matchesKey(c.Resolve) {
		parent := c.Resolve.Target
		key := newKeyHash(parent.Key)
		for i, text := range texts {
			r := parent.Key[i].ValueReading()
			l.Conversions = append(l.Conversions, key.convert(i, r, text, string(c.Inputs()[i])))
			if f := r.Function(); f != nil {
				y.call(r)
				joins += len(f.Steps) + 2
			}
		}
		l.Hash = key.hash()
	} else {
		l.Temp = "#find" + tsql.Int(len(y.Finds)+1)
		y.Finds = append(y.Finds, find{l.searched, c, l.Temp})
		l.Codes, l.Hash = codeHash(c, texts)
	}
	if n := len(y.Lookups); n == 0 || y.Lookups[n-1].joins+joins > mostJoins {
		y.Lookups = append(y.Lookups, lookupStatement{})
	}
	y.Lookups[len(y.Lookups)-1].add(c, l, joins)
}

func (s *lookupStatement) add(c *model.Column, l lookup, joins int) {
	s.Lookups, s.joins = append(s.Lookups, l), s.joins+joins
	set := func(column tsql.Ident, value tsql.SQL) {
		s.Assignments = append(s.Assignments, column.Of("")+" = "+value)
	}
	if c.IsSelfReference() {
		set(c.ParentKey(), l.Hash)
		return
	}
	matches, found := l.Alias.Of("")+".[Matches]", l.Alias.Of("")+".[Found]"
	if lookup := c.Resolve.Lookup; lookup != nil && lookup.Default != nil {
		unknown := "CASE WHEN " + matches + " IS NULL AND " + c.HasCode(model.Row{Alias: "s"})
		matches, found = unknown+" THEN 1 ELSE "+matches+" END", unknown+" THEN "+tsql.Literal(*lookup.Default)+" ELSE "+found+" END"
	}
	set(c.Matches(), matches)
	set(c.Found(), found)
	set(c.Ident(), c.ValueReading().ShortForm(c.Ident().Of("t")))
	s.ShortInputs = append(s.ShortInputs, c.ValueReading().ShortInput(found)+" AS "+c.Ident().Of(""))
}

// codeHash gives the select list of the derived table code, which trims the texts, and the hash over it.
func codeHash(c *model.Column, texts []tsql.SQL) (codes []tsql.SQL, hash tsql.SQL) {
	fields := make([]tsql.Field, len(texts))
	for i, text := range texts {
		name := tsql.Ident("Part" + strconv.Itoa(i+1))
		codes = append(codes, "NULLIF("+sqltype.Delivered(text).Trimmed+", N'') AS "+name.Of(""))
		fields[i] = tsql.Field{Value: name.Of("code"), Type: tsql.LongText, CaseSensitive: c.CaseSensitive}
	}
	return codes, sqltype.KeyHash(fields)
}

func newSearched(c *model.Column) searched {
	r := c.Resolve
	s := searched{Resolve: r}
	codes := tsql.Each(r.Match, func(name tsql.Ident) tsql.SQL { return sqltype.TextOfCode(name.Of("m")) })
	switch {
	case r.Self:
	case s.Translations() != nil:
		codes, s.Taken = []tsql.SQL{"m.[Code]"}, "m.[Value]"
	case r.Target == nil:
		s.Taken = sqltype.TextOf(r.Take.Of("m"), c.Type)
	case takesIdentity(r):
		s.Owned = target.NewOwnership(r.Target).Owned("t", "k")
		s.Taken = sqltype.TextOfKnown(r.Take.Of("k"), r.Target.Target.Load.IdentityType, c.Type)
	default:
		s.Taken = sqltype.TextOfKnown(r.Take.Of("m"), r.Target.Column(string(r.Take)).Type, c.Type)
	}
	s.Codes, s.Hash = codeHash(c, codes)
	return s
}

// Translations are the rows of a lookup that lists its values.
func (s searched) Translations() []tsql.SQL {
	if s.Lookup == nil || s.Lookup.Values == nil {
		return nil
	}
	return tsql.Each(s.Lookup.Values, func(v model.Translation) tsql.SQL { return tsql.Row(tsql.Literal(v.From), tsql.Literal(v.To)) })
}
