package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// typing is the data of a Type procedure, which takes rows from the input e to the rows s of T1 or L1.
type typing struct {
	*part.Table
	RowSize      *rowSize
	Staged       []tsql.SQL // the text of a database source's values
	TypingFrom   tsql.SQL
	Preparations []preparation
	ShortInputs  []tsql.SQL // the select list of t, which the short forms read
	TypedNames   []tsql.SQL // a line for each column
	TypedValues  []tsql.SQL
	KeyValues    []tsql.SQL // the select list of k, the typed key
	InsertedHash tsql.SQL   // the key's hash in the INSERT; empty if a part of the key is looked up
	Finds        []find
	Lookups      []lookupStatement
	Misses       []missStatement

	rules     []rules.Rule
	functions []*sqltype.Function
	prefix    tsql.Prefix
}

func newTyping(t *part.Table, prefix tsql.Prefix) *typing {
	y := &typing{Table: t, TypingFrom: tsql.SQL(t.Input().String()), RowSize: typedRowSize(t), rules: rules.Of(t.Table), prefix: prefix}
	key := newKeyHash(t.Key)
	for _, c := range t.Columns {
		y.addToInsert(c, key)
		if c.Resolve != nil {
			y.addLookup(c)
		}
		if t.Format == model.DBTable {
			y.Staged = append(y.Staged, sqltype.TextOfKnown(c.Ident().Of(""), c.SourceType, c.Type)+" AS "+c.Ident().Of(""))
			y.TypingFrom = "#text"
		}
	}
	y.addMisses()
	if t.HasKey() && len(y.KeyValues) == len(t.Key) {
		y.InsertedHash = key.hash()
	}
	return y
}

// addToInsert copies a column's text and, unless it is looked up, casts the common spelling.
func (y *typing) addToInsert(c *model.Column, key *keyHash) {
	var names, values []tsql.SQL
	add := func(name tsql.Ident, value tsql.SQL) {
		names, values = append(names, name.Of("")), append(values, value)
	}
	for _, name := range c.Inputs() {
		add(model.DeliveredName(name), name.Of("e"))
	}
	if c.Resolve == nil {
		text, joins := prepare(y.Table.Table, c)
		if y.Preparations = append(y.Preparations, joins...); joins != nil {
			add(c.Prepared(), text)
		}
		y.ShortInputs = append(y.ShortInputs, sqltype.ShortInput(text)+" AS "+c.Ident().Of(""))
		value := c.Reading.ShortForm(c.Ident().Of("t"))
		if i := slices.Index(y.Key, c); i >= 0 {
			y.KeyValues = append(y.KeyValues, tsql.F("CAST(%s AS %s) AS %s", value, c.Type, c.Ident()))
			value = c.Ident().Of("k")
			key.set(i, c.Reading, text, value)
		}
		add(c.Ident(), value)
	}
	y.TypedNames, y.TypedValues = append(y.TypedNames, tsql.Join(names, ", ")), append(y.TypedValues, tsql.Join(values, ", "))
}

// Retried turns the text of a waiting row back into the types of the input table.
func (y *typing) Retried() []tsql.SQL {
	return tsql.Each(y.Inputs, func(in part.Input) tsql.SQL {
		if y.Format != model.DBTable {
			return in.Name.Of("t")
		}
		return sqltype.ValueOf(in.Name.Of("t"), in.Column.SourceType)
	})
}

// preparation is a column's prepare, over the row e.
type preparation struct {
	Alias  tsql.Ident
	Value  tsql.SQL
	Inputs []tsql.SQL
}

// prepare returns the text of the row e that a column converts, and the join that it needs for that, if any.
func prepare(t *model.Table, c *model.Column) (tsql.SQL, []preparation) {
	if c.Prepare == "" {
		return c.Ident().Of("e"), nil
	}
	inputs := tsql.Each(c.PrepareReads(t.Columns), func(in *model.Column) tsql.SQL {
		return in.Ident().Of("e") + " AS " + in.Delivered().Of("")
	})
	p := preparation{tsql.Fit("prepared " + c.Name), sqltype.ISOText("(" + c.Prepare + ")"), inputs}
	return p.Alias.Of("") + ".[Text]", []preparation{p}
}

// FilterFaults are true where a column that the filter names did not get its value.
func (y *typing) FilterFaults() []tsql.SQL { return y.filterRules("", rules.Typing) }

// FilterViolations are true where such a column of the row s has a value that is not allowed.
func (y *typing) FilterViolations() []tsql.SQL { return y.filterRules("s", rules.Value) }

// FilterBlanks are true where a required column that the filter names is blank.
func (y *typing) FilterBlanks() []tsql.SQL { return y.filterRules("", rules.Required) }

func (y *typing) filterRules(alias string, kind rules.Kind) (broken []tsql.SQL) {
	for _, r := range y.rules {
		if r.Kind == kind && r.Severity == model.Error && usersql.Mentions(y.Filter, r.Columns[0].Name) {
			broken = append(broken, r.Where(rules.Row{Alias: alias}))
		}
	}
	return broken
}

// RawHash identifies a row's text together with the definition under which it is typed.
func (y *typing) RawHash() tsql.SQL {
	return sqltype.RawHash("@Definition", tsql.Each(y.Inputs, func(in part.Input) tsql.SQL { return in.Name.Of("e") }))
}

// ParentRules are the references, which a skipped row breaks when its parent is deleted.
func (y *typing) ParentRules() []check {
	return checksOf(y.Table, y.rules, func(r rules.Rule) bool { return r.Kind == rules.Reference && r.Name == "references" })
}

// Groupings are the cardinality rules, in which skipped rows count too.
func (y *typing) Groupings() []check {
	return checksOf(y.Table, y.rules, isKind(rules.Cardinality))
}

// VolatileChecks are the user's checks whose result can change although the row has not.
func (y *typing) VolatileChecks() []check {
	return slices.DeleteFunc(checksOf(y.Table, y.rules, isKind(rules.User)), func(c check) bool { return !usersql.IsVolatile(c.Where) })
}
