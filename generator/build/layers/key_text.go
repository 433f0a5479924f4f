package layers

import (
	"cmp"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// keyHash hashes typed values as a business key.
type keyHash struct {
	fields  []tsql.Field
	changed []tsql.SQL // true where a text was cut or changed, and so might equal another row's key
}

func newKeyHash(key []*model.Column) *keyHash { return &keyHash{fields: model.Fields(key, "")} }

func (k *keyHash) set(part int, r sqltype.Reading, raw, typed tsql.SQL) {
	k.fields[part].Value = typed
	for _, f := range r.TextFaults(sqltype.Delivered(raw), typed) {
		k.changed = append(k.changed, f.Where)
	}
}

func (k *keyHash) hash() tsql.SQL {
	if len(k.fields) == 0 {
		return tsql.Null
	}
	if len(k.changed) == 0 {
		return sqltype.KeyHash(k.fields)
	}
	return "CASE\n    WHEN " + tsql.Join(k.changed, " THEN NULL\n    WHEN ") + " THEN NULL\n    ELSE " + sqltype.KeyHash(k.fields) + "\nEND"
}

// typedKeyHash hashes columns of the row s of T1 or L1, or the values that they are set to. It is NULL where one did not get its value.
func typedKeyHash(columns []*model.Column, set map[*model.Column]tsql.SQL) tsql.SQL {
	key := newKeyHash(columns)
	for i, c := range columns {
		key.set(i, c.ValueReading(), c.ValueText().Of("s"), cmp.Or(set[c], c.Ident().Of("s")))
	}
	return key.hash()
}

// conversion types a key within one statement, for the template "convert". Function is nil for text.
type conversion struct {
	Alias                          tsql.Ident
	Text, ShortInput, Short, Given tsql.SQL
	Function                       *sqltype.Function
}

// convert makes a part of the key from text.
func (k *keyHash) convert(part int, r sqltype.Reading, raw tsql.SQL, name string) conversion {
	alias := tsql.Fit("key " + name)
	k.set(part, r, raw, alias.Of("")+".[Value]")
	function, form := r.Function(), r.ShortForm
	if function == nil {
		form = r.WholeText
	}
	return conversion{alias, raw, sqltype.ShortInput(raw), form("t.[Text]"), r.Given(sqltype.Delivered(raw)), function}
}

// KeyText types and hashes a business key that stands, as a JSON array of texts, in p.[Parts].
// The template "key_text" gives the joins that Hash needs.
type KeyText struct {
	Parts        []tsql.SQL // the select list of the alias e
	Preparations []preparation
	Conversions  []conversion
	Hash         tsql.SQL
}

// NewKeyText prepares that for the key of a table.
func NewKeyText(t *model.Table) *KeyText {
	return newKeyText(t, t.Key, func(i int, _ *model.Column) tsql.SQL {
		return tsql.F("CAST(JSON_VALUE(p.[Parts], '$[%d]') AS nvarchar(max))", i)
	})
}

func newKeyText(t *model.Table, columns []*model.Column, delivered func(int, *model.Column) tsql.SQL) *KeyText {
	k, key := &KeyText{}, newKeyHash(columns)
	for i, c := range columns {
		text, joins := prepare(t, c)
		k.Preparations, k.Conversions = append(k.Preparations, joins...), append(k.Conversions, key.convert(i, c.ValueReading(), text, c.Name))
		k.Parts = append(k.Parts, delivered(i, c)+" COLLATE DATABASE_DEFAULT AS "+c.Ident().Of(""))
	}
	k.Hash = key.hash()
	return k
}
