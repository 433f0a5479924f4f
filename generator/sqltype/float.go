package sqltype

import (
	"math"
	"strconv"

	"github.com/shopspring/decimal"

	"github.com/etlgen/etlgen/generator/tsql"
)

// floatFamily is float and real.
type floatFamily struct{ number }

func (floatFamily) traits(tsql.Type) traits {
	return traits{group: tsql.Decimal, hashGroup: tsql.Float, hashWidth: shortHash, isOrdered: true}
}

func (f floatFamily) shortForm(r Reading, text tsql.SQL) []branch {
	switch {
	case r.ImpliedDecimals > 0:
		return nil
	case r.FromValues && r.DecimalSeparator == ".":
		// As toText spells it. An exponent below 20 on so few digits cannot take even a real down to 0.
		when := tsql.F("%[1]s LIKE N'%%[0-9]e[-+]0[01][0-9]' AND %[1]s NOT LIKE N'%%[^-.0-9]%%_____' AND LEN(%[1]s) <= 24", text)
		return []branch{{when, f.fromText(r.Type, text)}}
	}
	return []branch{{onlyDigits(text, r.DecimalSeparator) + r.orGrouped(text, 2), f.fromText(r.Type, r.withPoint(text))}}
}

func (floatFamily) function(r Reading) *Function {
	f, whole, fraction := r.numberFunction()
	f.Steps = append(f.Steps, floatStep(r.Type.Name, whole, fraction))
	f.Value = cases("-- A number too small for the type must not become 0.",
		"WHEN x.[Number] <> 0 OR n.[Whole] + p.[Fraction] NOT LIKE N'%[1-9]%' THEN x.[Number]")
	return f
}

func floatStep(typeName string, whole, fraction tsql.SQL) Step {
	return Step{"x", "The nearest floating-point number.", []Result{
		{"Number", tsql.F("TRY_CAST(g.[Sign] + %s + N'.' + %s + N'0' + u.[Exponent] AS %s)", whole, fraction, typeName)},
	}}
}

func (floatFamily) expected(r Reading) string {
	return "a number in the type's range" + r.numberExample()
}

func (floatFamily) constant(t tsql.Type, text string) (tsql.SQL, error) {
	if !numberSpelling.MatchString(text) {
		return "", errNumber
	}
	bits := 8 * t.Size()
	number, err := strconv.ParseFloat(text, bits)
	smallest := map[int]float64{32: 0x1p-126, 64: 0x1p-1022}[bits]
	if err != nil || math.Abs(number) < smallest && !decimal.RequireFromString(text).IsZero() {
		return "", errRange
	}
	// The cast makes 0.1 equal the real that a delivered 0.1 becomes.
	return tsql.F("CAST(%s AS %s)", strconv.FormatFloat(number, 'e', -1, bits), t), nil
}

func (floatFamily) toText(t tsql.Type, value tsql.SQL) tsql.SQL {
	return floatText("CAST("+value+" AS float)", t)
}

// floatText has all 17 digits, but only 16 for an exact type, which leaves out most binary noise.
func floatText(value tsql.SQL, declared tsql.Type) tsql.SQL {
	if _, isExact := familyOf(declared).(exactFamily); isExact {
		return "TRIM(" + styled(value, moneyStyle) + ")"
	}
	return "TRIM(" + styled(value, floatStyle) + ")"
}

// hashText spells zero without its sign.
func (floatFamily) hashText(f tsql.Field, _ bool) tsql.SQL {
	return tsql.F("CASE WHEN %[1]s = 0 THEN N'0;' ELSE TRIM(CONVERT(nvarchar(41), CAST(%[1]s AS float), 3)) + N';' END", f.Value)
}

func (floatFamily) holds(t, other tsql.Type) bool { return t.Name == "float" && other.Precision <= 15 }

func (floatFamily) needs(t tsql.Type) Needs {
	n := Needs{ChangedBy: "bit tinyint smallint int bigint decimal numeric money smallmoney char varchar nchar nvarchar"}
	if t.Name == "float" {
		n.ChangedBy += " real"
	}
	return n
}
