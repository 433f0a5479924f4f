package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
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
