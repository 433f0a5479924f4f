package layers

import (
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// KeyText types and hashes a business key that stands, as a JSON array of texts, in p.[Parts].
type KeyText struct {
	Parts   []tsql.SQL // the select list of the alias e
	Applies []tsql.SQL
	Hash    tsql.SQL
}

// NewKeyText prepares that for the key of a table.
func NewKeyText(t *model.Table) *KeyText {
	var k KeyText
	var y typing
	var unreadable []tsql.SQL
	key := model.Fields(t.Key, "")
	for i, c := range t.Key {
		raw := c.Ident().Of("e")
		key[i].Value = y.convert(c.ValueReading(), raw, c.Name)
		unreadable = append(unreadable, cutFaults(c.ValueReading(), raw, key[i].Value)...)
		k.Parts = append(k.Parts, tsql.F("CAST(JSON_VALUE(p.[Parts], '$[%d]') AS nvarchar(max)) COLLATE DATABASE_DEFAULT AS %s", i, c.Ident()))
	}
	k.Applies, k.Hash = y.Applies, hashUnless(unreadable, key)
	return &k
}
