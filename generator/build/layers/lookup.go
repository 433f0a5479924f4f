package layers

import (
	"strconv"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/build/target"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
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
	Conversions []conversion // of the inputs, to the parent's key and the time
	Temp        tsql.SQL
	Time        tsql.SQL // at which the version held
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
	Wanted []tsql.SQL // the codes that the rows s of From ask for
	From   tsql.SQL
}

// codePart pairs a column of the searched table with that of the codes.
type codePart struct{ Column, Code tsql.Ident }

// Parts lists the columns that are matched.
func (f find) Parts() (parts []codePart) {
	for i, column := range f.Match {
		parts = append(parts, codePart{column, partName(i)})
	}
	return parts
}

// Variable names one of the variables of this search.
func (f find) Variable(name tsql.SQL) tsql.SQL { return "@" + f.Temp[1:] + name }

// Catalog describes the columns of the searched table.
func (f find) Catalog() tsql.Path { return target.ColumnCatalogOf(f.Table) }

func partName(i int) tsql.Ident { return tsql.Ident("Part" + strconv.Itoa(i+1)) }

func newFind(c *model.Column, number int, from tsql.SQL, texts []tsql.SQL) find {
	wanted, _ := codeHash(c, texts)
	return find{newSearched(c), c, "#find" + tsql.Int(number), wanted, from}
}

// deliveredCodes are the codes of a column in the row s of L1 or L2.
func deliveredCodes(c *model.Column) []tsql.SQL {
	return tsql.Each(c.Inputs(), func(name tsql.Ident) tsql.SQL { return model.DeliveredName(name).Of("s") })
}

func newLookup(c *model.Column) lookup {
	l := lookup{searched: newSearched(c), Alias: tsql.Fit("for " + c.Name)}
	if l.FindsKeptRows() && l.Target.LoadsHistory() {
		l.Time = "CAST('99991231' AS datetime2(7))"
	}
	return l
}

func (y *typing) addLookup(c *model.Column) {
	l, joins := newLookup(c), 3
	convert := func(to *keyHash, part int, r sqltype.Reading, text tsql.SQL, name string) {
		l.Conversions = append(l.Conversions, to.convert(part, r, text, name))
		if f := r.Function(); f != nil {
			y.call(r)
			joins += len(f.Steps) + 2
		}
	}
	if c.IsSelfReference() || c.Resolve.MatchesKey() {
		parent := c.Resolve.Target
		key := newKeyHash(parent.Key)
		for i, text := range deliveredCodes(c) {
			convert(key, i, parent.Key[i].ValueReading(), text, string(c.Inputs()[i]))
		}
		l.Hash = key.hash()
	} else {
		f := newFind(c, len(y.Finds)+1, tsql.F("%s AS s", y.Input()), tsql.Qualified("s", c.Inputs()))
		y.Finds, l.Temp = append(y.Finds, f), f.Temp
		l.Codes, l.Hash = codeHash(c, deliveredCodes(c))
	}
	if at := c.Resolve.At; at != nil {
		// The time's own column may not be typed yet.
		time := newKeyHash([]*model.Column{at})
		convert(time, 0, at.Reading, at.ValueText().Of("s"), "time of "+c.Name)
		l.Time, joins = part.InUTC(at, time.fields[0].Value), joins+1
	}
	if n := len(y.Lookups); n == 0 || y.Lookups[n-1].joins+joins > mostJoins {
		y.Lookups = append(y.Lookups, lookupStatement{})
	}
	y.Lookups[len(y.Lookups)-1].add(y.Table, c, l, joins)
}

func (s *lookupStatement) add(t *part.Table, c *model.Column, l lookup, joins int) {
	s.Lookups, s.joins = append(s.Lookups, l), s.joins+joins
	set := func(column tsql.Ident, value tsql.SQL) {
		s.Assignments = append(s.Assignments, column.Of("")+" = "+value)
	}
	if t.KeepsParentKey(c) {
		set(c.ParentKey(), l.Hash)
	}
	if c.IsSelfReference() {
		return
	}
	matches, found := l.Alias.Of("")+".[Matches]", l.Alias.Of("")+".[Found]"
	isMissing := "CASE WHEN " + matches + " IS NULL"
	isUnknown := isMissing + " AND " + rules.HasCode(c, rules.Row{Alias: "s"})
	switch r := c.Resolve; {
	case r.Lookup != nil && r.Lookup.Default != nil:
		matches, found = isUnknown+" THEN 1 ELSE "+matches+" END", isUnknown+" THEN "+tsql.Literal(*r.Lookup.Default)+" ELSE "+found+" END"
	case r.Default != nil:
		if !c.Required {
			isMissing = isUnknown
		}
		matches, found = isUnknown+" THEN 0 ELSE "+matches+" END", isMissing+" THEN "+tsql.Literal(*r.Default)+" ELSE "+found+" END"
	}
	set(c.Matches(), matches)
	set(c.Found(), found)
	set(c.Ident(), c.ValueReading().ShortForm(c.Ident().Of("t")))
	s.ShortInputs = append(s.ShortInputs, sqltype.ShortInput(found)+" AS "+c.Ident().Of(""))
}

// codeHash gives the select list of the derived table code, which trims the texts, and the hash over it.
func codeHash(c *model.Column, texts []tsql.SQL) (codes []tsql.SQL, hash tsql.SQL) {
	fields := make([]tsql.Field, len(texts))
	for i, text := range texts {
		name := partName(i)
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
	case r.TakesIdentity():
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

// FindsKeptRows reports whether a deleted key still matches while its row stays in the table. Otherwise
// the default would replace the right value in all rows that point at it.
func (s searched) FindsKeptRows() bool {
	if s.Default == nil || !s.MatchesKey() {
		return false
	}
	to := s.Target.Target.Load
	return to != nil && (to.OnDelete == model.Keep || to.OnDelete == model.Flag)
}

// Deletes says what the deletion of a key does to the periods in which it is found.
func (s searched) Deletes() model.OnDelete {
	if s.Target.LoadsHistory() {
		return s.Target.Target.Load.OnDelete
	}
	return model.Close
}

// VersionOrder puts first the version that held at the row's time.
func (l lookup) VersionOrder() tsql.SQL { return model.VersionOrder(l.Time) }
