package sqltype

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// The styles of CONVERT that keep every digit.
const (
	hexStyle   = 1
	moneyStyle = 2 // 4 decimals of money, 16 digits of a float
	floatStyle = 3
	isoStyle   = 126
)

// TextOf spells a column of unknown type as nvarchar(max), for a Reading of the declared type with FromValues.
// A plain CAST would drop the seconds of a datetime, and digits of money and float.
func TextOf(value tsql.SQL, declared tsql.Type) tsql.SQL {
	return familyOf(declared).unknownToText(declared, value)
}

// TextOfCode is TextOf for a column that has no declared type either. It may hold bytes, which refuse the style of dates.
func TextOfCode(value tsql.SQL) tsql.SQL {
	return cases(
		tsql.F("WHEN %s AND TRY_%s LIKE N'0x%%' THEN %[2]s", onSQLServer, styled(value, hexStyle)),
		whenFloat(value),
		"ELSE "+ISOText(value))
}

// ISOText spells a value of unknown type, with dates as ISO 8601. It evaluates the value only once, and gives a float 16 digits.
func ISOText(value tsql.SQL) tsql.SQL { return styled(value, isoStyle) }

// whenFloat is the branch of a CASE that gives a float all 17 digits. Text that looks like one is not changed by the style.
func whenFloat(value tsql.SQL) tsql.SQL {
	return tsql.F("WHEN %s LIKE N'%%[0-9]e[-+]%%' THEN %s", binary("TRY_"+styled(value, floatStyle)), styled(value, floatStyle))
}

// TextOfKnown is TextOf for a column whose type is known. That type may be sql_variant.
func TextOfKnown(value tsql.SQL, actual, declared tsql.Type) tsql.SQL {
	switch actual.Family() {
	case tsql.Variant:
		return variantText(value, declared)
	case tsql.Float:
		return floatText("CAST("+value+" AS float)", declared)
	}
	return familyOf(actual).toText(actual, value)
}

// ValueOf undoes TextOfKnown.
func ValueOf(text tsql.SQL, actual tsql.Type) tsql.SQL {
	switch actual.Family() {
	case tsql.Characters:
		return text
	case tsql.Variant:
		return "CAST(" + text + " AS nvarchar(4000))"
	}
	return familyOf(actual).fromText(actual, text)
}

// variantText casts to the base type first: as text, a sql_variant spells even a datetime2 in the session's language.
// Each branch asks for the base type again, so the likely ones come first.
func variantText(value tsql.SQL, declared tsql.Type) tsql.SQL {
	baseType := tsql.F("CAST(SQL_VARIANT_PROPERTY(%s, 'BaseType') AS nvarchar(20))", value)
	var likely, others tsql.SQL
	var special []string
	for _, base := range []struct{ names, as string }{
		{"float real", "float"},
		{"money smallmoney", "money"},
		{"datetime smalldatetime", "datetime"},
		{"datetime2", "datetime2(7)"},
		{"date", "date"},
		{"time", "time(7)"},
		{"datetimeoffset", "datetimeoffset(7)"},
		{"binary varbinary", "varbinary(8000)"},
	} {
		t, names := tsql.MustType(base.as), strings.Fields(base.names)
		branch := tsql.F("\n    WHEN %s IN %s THEN %s", baseType, list(names), TextOfKnown(tsql.F("CAST(%s AS %s)", value, t), t, declared))
		if slices.Contains(names, declared.Name) {
			likely = branch
		} else {
			others, special = others+branch, append(special, names...)
		}
	}
	// SQL Server also asks again for each name in a list, so the declared type is not left to the long one.
	if names := []string{declared.Name}; likely == "" && !declared.IsText() {
		if declared.Family() == tsql.Decimal {
			names = []string{"decimal", "numeric"}
		}
		likely = tsql.F("\n    WHEN %s IN %s THEN %s", baseType, list(names), tsql.AsUnicode(value))
	}
	plain := tsql.F("\n    WHEN %s NOT IN %s THEN %s", baseType, list(special), tsql.AsUnicode(value))
	return "CASE\n    WHEN " + value + " IS NULL THEN NULL" + likely + plain + others + "\nEND"
}

func styled(value tsql.SQL, style int) tsql.SQL {
	return tsql.F("CONVERT(nvarchar(max), %s, %d)", value, style)
}

// Spell writes a value of unknown type as text that the Reading takes for that value. It reports false if there is no such way.
func (r Reading) Spell(value tsql.SQL) (tsql.SQL, bool) {
	text := TextOf(value, r.Type)
	switch truths, falsehoods := r.words(); {
	case r.Type.Family() == tsql.Bit && len(truths) > 0 && len(falsehoods) > 0:
		text = tsql.F("CASE %s WHEN N'1' THEN %s WHEN N'0' THEN %s ELSE %[1]s END", text, tsql.Literal(truths[0]), tsql.Literal(falsehoods[0]))
	case IsNumber(r.Type):
		text = tsql.F("REPLACE(%s, N'.', %s)", text, tsql.Literal(r.DecimalSeparator))
	}
	return text, r.ImpliedDecimals == 0 && (!r.Type.HasDate() || !slices.ContainsFunc(r.DateFormats, SwapsISO))
}
