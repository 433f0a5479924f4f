package sqltype

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// The styles of CONVERT that keep every digit.
const (
	// moneyStyle gives money 4 decimals. It gives a float 16 digits, which leaves out most binary noise.
	moneyStyle = 2
	floatStyle = 3
	isoStyle   = 126
)

// TextOf spells a column of unknown type as nvarchar(max), for a Reading of the declared type with FromValues.
// A plain CAST would drop the seconds of a datetime, and digits of money and float.
func TextOf(value tsql.SQL, declared tsql.Type) tsql.SQL {
	switch declared.Family() {
	case tsql.Integer, tsql.Decimal, tsql.Float, tsql.Bit:
		plain := plainText(value)
		// Only the text tells a float from money. Babelfish spells money exactly without a style, and not with one.
		return "CASE WHEN " + binary(styled(value, moneyStyle)) + " LIKE N'%[0-9]e[-+]%' THEN " + floatText(value, declared) +
			" WHEN " + binary(plain) + " LIKE N'%.____' THEN " + plain + " ELSE " + styled(value, moneyStyle) + " END"
	case tsql.Bytes:
		return tsql.Hex(value)
	default:
		return styled(value, isoStyle)
	}
}

// TextOfKnown is TextOf for a column whose type is known. That type may be sql_variant.
func TextOfKnown(value tsql.SQL, actual, declared tsql.Type) tsql.SQL {
	switch {
	case actual.Family() == tsql.Variant:
		return variantText(value, declared)
	case actual.Family() == tsql.Float:
		return floatText("CAST("+value+" AS float)", declared)
	case actual.Family() == tsql.Bytes:
		return tsql.Hex(value)
	case strings.HasSuffix(actual.Name, "money"):
		return plainText("CAST(" + value + " AS decimal(19,4))")
	case strings.HasSuffix(actual.Name, "datetime"):
		return plainText(tsql.F("CAST(%s AS datetime2(%d))", value, actual.Scale))
	default:
		return plainText(value)
	}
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
	plain := tsql.F("\n    WHEN %s NOT IN %s THEN %s", baseType, list(special), plainText(value))
	return "CASE\n    WHEN " + value + " IS NULL THEN NULL" + likely + plain + others + "\nEND"
}

func floatText(value tsql.SQL, declared tsql.Type) tsql.SQL {
	style := floatStyle
	if family := declared.Family(); family == tsql.Integer || family == tsql.Decimal {
		style = moneyStyle
	}
	return "TRIM(" + styled(value, style) + ")"
}

func plainText(value tsql.SQL) tsql.SQL { return "CAST(" + value + " AS nvarchar(max))" }

func styled(value tsql.SQL, style int) tsql.SQL {
	return tsql.F("CONVERT(nvarchar(max), %s, %d)", value, style)
}
