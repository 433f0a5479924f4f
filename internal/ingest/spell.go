package ingest

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// spell writes a field as text that the column's conversion reads back as the same value.
func spell(f Field, c *model.Column) (text, fault string) {
	if f.Shown != "" && c.Type.Family() == tsql.Characters {
		f = Field{Text: f.Shown}
	}
	switch {
	case strings.IndexByte(f.Text, 0) >= 0:
		return showNUL(f.Text), "The value holds a NUL character, shown as \u2400."
	case f.Kind == Number && sqltype.IsNumber(c.Type):
		return strings.Replace(f.Text, ".", c.Reading.DecimalSeparator, 1), ""
	case f.Kind == DateTime && c.Type.Family() != tsql.Characters:
		local := strings.TrimSuffix(f.Text, "Z")
		return c.Reading.SpellISO(local) + f.Text[len(local):], ""
	case f.Kind == Boolean:
		return spellBoolean(f.Text, c), ""
	case f.Kind == Failed && !slices.Contains(c.Reading.NullValues, f.Text):
		return f.Text, "The cell holds an error instead of a value."
	case f.Kind == Bytes && c.Type.Family() == tsql.Characters:
		return f.Text, "The field holds bytes that are not UTF-8 text."
	case f.Kind == Unreadable:
		return f.Text, "The field holds a list, a map or bytes that cannot be read as one value."
	case f.Kind == Unknown:
		return f.Text, "The value above is on a malformed line, so it cannot be repeated."
	case f.Kind == Uncalculated:
		return f.Text, "The cell holds a formula without its result. Open the workbook in Excel and save it."
	}
	return f.Text, ""
}

func spellBoolean(word string, c *model.Column) string {
	words := c.Reading.FalseValues
	if word == "true" {
		words = c.Reading.TrueValues
	}
	if c.Type.Family() == tsql.Bit && len(words) > 0 {
		return words[0]
	}
	return word
}
