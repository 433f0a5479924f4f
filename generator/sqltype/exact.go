package sqltype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/etlgen/etlgen/generator/tsql"
)

// exactFamily is the integers, decimal, numeric, money and smallmoney.
type exactFamily struct{ number }

func (exactFamily) traits(tsql.Type) traits {
	return traits{group: tsql.Decimal, hashGroup: tsql.Decimal, hashWidth: shortHash, isOrdered: true, roundTrips: true}
}

func isMoney(t tsql.Type) bool   { return strings.HasSuffix(t.Name, "money") }
func isDecimal(t tsql.Type) bool { return t.Name == "decimal" || t.Name == "numeric" }

// safeDigits is the number of digits before the point that always fit the type.
func safeDigits(t tsql.Type) int {
	if isDecimal(t) {
		return t.Precision - t.Scale
	}
	return t.Precision - t.Scale - 1
}

func (f exactFamily) shortForm(r Reading, text tsql.SQL) []branch {
	t, implied := r.Type, r.ImpliedDecimals
	switch {
	case implied > t.Scale || implied > 0 && t.Precision > 19:
		return nil
	case implied > 0:
		units := tsql.F("TRY_CAST(%s AS decimal(%d,0))", text, safeDigits(t)+implied)
		return []branch{{onlyDigits(text, ""), tsql.F("%s * %s", units, decimal.New(1, -int32(implied)))}}
	case t.Scale == 0:
		return []branch{{onlyDigits(text, ""), f.fromText(t, text)}}
	}
	surplus := tsql.Literal("%" + r.DecimalSeparator + strings.Repeat("_", t.Scale+1) + "%")
	when := onlyDigits(text, r.DecimalSeparator) + " AND " + text + " NOT LIKE " + surplus + r.orGrouped(text, min(t.Scale, 2))
	return []branch{{when, f.fromText(t, r.withPoint(text))}}
}

func (f exactFamily) function(r Reading) *Function {
	fn, whole, fraction := r.numberFunction()
	if r.FromValues {
		fn.Steps = append(fn.Steps, floatStep("float", whole, fraction))
	}
	fn.Steps = append(fn.Steps, exponentStep(r, whole, fraction))
	whole, fraction = "m.[Whole]", "m.[Fraction]"
	cast := func(decimals int) tsql.SQL {
		text := tsql.F("g.[Sign] + N'0' + TRIM(N'0' FROM %s + N'.') + LEFT(%s, %d)", whole, fraction, decimals)
		if r.Type.Family() == tsql.Integer { // a cast to an integer accepts no decimal point
			text = asDecimal(text, r.Type)
		}
		return f.fromText(r.Type, text)
	}
	if scale := r.Type.Scale; r.Round {
		fn.Value = cast(scale + 1)
	} else {
		lines := []tsql.SQL{"WHEN " + rest(fraction, scale+1) + " NOT LIKE N'%[1-9]%'", "    THEN " + cast(scale)}
		if r.FromValues {
			lines = append(lines, roundNoise(scale, cast(scale+1))...)
		}
		fn.Value = cases(lines...)
	}
	return fn
}

// exponentStep applies an exponent. It moves the point in text: a cast would change digits.
func exponentStep(r Reading, whole, fraction tsql.SQL) Step {
	const exponent, plain = "TRY_CAST(SUBSTRING(u.[Exponent], 2, 100) AS int)", "WHEN u.[Exponent] = N'' THEN "
	padded := tsql.F("REPLICATE(N'0', 40) + %s + %s + REPLICATE(N'0', 40)", whole, fraction)
	inReach := tsql.F("WHEN LEN(%s + %s) <= 60 AND %s BETWEEN -39 AND 39", whole, fraction, exponent)
	point := tsql.F("LEN(%s) + %s", whole, exponent)
	lines := []tsql.SQL{plain + whole}
	if r.Type.Scale == 0 {
		lines = append(lines, "-- Excel writes a long id as 4.00638E+12, without its last digits.",
			"WHEN u.[Exponent] LIKE N'E+__' AND "+exponent+" > 10 AND "+exponent+" > LEN(p.[Fraction]) THEN NULL")
	}
	return Step{"m", "An exponent moves the point.", []Result{
		{"Whole", cases(append(lines, inReach, tsql.F("    THEN LEFT(%s, %s + 40)", padded, point))...)},
		{"Fraction", cases(plain+fraction, inReach, tsql.F("    THEN SUBSTRING(%s, %s + 41, 100)", padded, point))},
	}}
}

// roundNoise gives the lines of a CASE that round a float or real which misses the scale only because it is binary.
func roundNoise(scale int, rounded tsql.SQL) []tsql.SQL {
	const number, asReal = "x.[Number]", "TRY_CAST(x.[Number] AS real)"
	near := tsql.F("ROUND(%s, %d)", number, scale)
	return []tsql.SQL{
		"WHEN u.[Exponent] = N'' OR m.[Whole] IS NULL THEN NULL",
		"-- Round away digits that are only the binary noise of a float.",
		tsql.F("WHEN %[1]s <> 0 AND ABS(%[1]s - %[2]s) <= ABS(%[2]s) * 1e-15 + 1e-%[3]d", near, number, scale+9),
		"    THEN " + rounded,
		"-- The same for a real, which has seven digits.",
		tsql.F("WHEN ABS(%[2]s) < 1e%[4]d AND ABS(%[3]s - %[2]s) <= ABS(%[2]s) * 1e-15 AND TRY_CAST(%[1]s AS real) = %[3]s",
			near, number, asReal, 7-scale),
		"    THEN " + rounded,
	}
}

func (exactFamily) expected(r Reading) string {
	switch {
	case r.Round:
		return "a number in the type's range" + r.numberExample()
	case r.Type.Scale == 0:
		return "a whole number in the type's range" + r.numberExample()
	default:
		return fmt.Sprintf("a number in the type's range with at most %d decimals%s", r.Type.Scale, r.numberExample())
	}
}

func (exactFamily) constant(t tsql.Type, text string) (tsql.SQL, error) {
	number, err := decimal.NewFromString(text)
	if err != nil || !numberSpelling.MatchString(text) {
		return "", errNumber
	}
	units := number.Shift(int32(t.Scale))
	if !units.IsInteger() {
		return "", fmt.Errorf("it has more than %d decimals", t.Scale)
	}
	fits := units.Abs().LessThan(decimal.New(1, int32(t.Precision)))
	if n := units.BigInt(); t.Name == "tinyint" {
		fits = n.Sign() >= 0 && n.BitLen() <= 8
	} else if !isDecimal(t) {
		if n.Sign() < 0 {
			n.Not(n)
		}
		fits = n.BitLen() < 8*t.Size()
	}
	if !fits {
		return "", errRange
	}
	return tsql.SQL(number.String()), nil
}

func asDecimal(text tsql.SQL, t tsql.Type) tsql.SQL {
	return tsql.F("TRY_CAST(%s AS decimal(%d,%d))", text, t.Precision, t.Scale)
}

func (exactFamily) fromText(t tsql.Type, text tsql.SQL) tsql.SQL {
	if isMoney(t) { // a direct cast would skip commas and currency signs
		text = asDecimal(text, t)
	}
	return tryCast(text, t)
}

// allDecimals casts money to decimal, because money as text has only two decimals.
func allDecimals(t tsql.Type, value tsql.SQL) tsql.SQL {
	if isMoney(t) {
		return "CAST(" + value + " AS decimal(19,4))"
	}
	return value
}

func (exactFamily) toText(t tsql.Type, value tsql.SQL) tsql.SQL {
	return tsql.AsUnicode(allDecimals(t, value))
}

func (exactFamily) hashText(f tsql.Field, _ bool) tsql.SQL {
	switch {
	case f.Type.Family() == tsql.Integer:
		return plainHashText(f.Value)
	case f.Type.Scale == 0:
		return plainHashText("FLOOR(" + f.Value + ")") // Babelfish lets decimal(38,0) keep decimals.
	}
	return tsql.F("CASE WHEN %[1]s = ROUND(%[1]s, 0, 1) THEN CAST(FLOOR(%[1]s) AS nvarchar(41)) "+
		"ELSE TRIM(N'0' FROM CAST(%[1]s AS nvarchar(41))) END + N';'", allDecimals(f.Type, f.Value))
}

func (exactFamily) holds(t, other tsql.Type) bool {
	if other.Family() == tsql.Bit {
		return t.Precision > t.Scale
	}
	return other.Family() != tsql.Float && t.Name != "tinyint" && t.Scale >= other.Scale && safeDigits(t) >= other.Precision-other.Scale
}

func (exactFamily) common(a, b tsql.Type) (tsql.Type, bool) {
	if a.Family() == tsql.Integer && b.Family() == tsql.Integer {
		return slices.MaxFunc([]tsql.Type{a, b}, func(x, y tsql.Type) int { return x.Precision - y.Precision }), true
	}
	scale := max(a.Scale, b.Scale)
	t, err := tsql.ParseType(fmt.Sprintf("decimal(%d,%d)", max(a.Precision-a.Scale, b.Precision-b.Scale)+scale, scale))
	return t, err == nil
}

func (exactFamily) needs(t tsql.Type) Needs {
	n := Needs{Scale: t.Scale, Digits: t.Precision - t.Scale, ChangedBy: "bit"}
	if t.Precision > 6 {
		n.ChangedBy += " real"
	}
	if t.Precision > 15 {
		n.ChangedBy += " float"
	}
	return n
}
