package sqltype

import (
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// separatorNames are the separators that a number may have.
var separatorNames = map[string]string{
	".": "Point", ",": "Comma", "'": "Apostrophe", " ": "Blank", "_": "Underscore",
}

// lookAlikes are the characters that word processors and locales put in place of a separator.
var lookAlikes = map[string]string{"'": "\u2019", " ": "\u00a0\u202f\u2009"}

// thousands is the thousands separator, with a look-alike taken for the plain character.
func (r Reading) thousands() string {
	for plain, others := range lookAlikes {
		if len([]rune(r.ThousandsSeparator)) == 1 && strings.Contains(others, r.ThousandsSeparator) {
			return plain
		}
	}
	return r.ThousandsSeparator
}

// takesFraction is false for a plain integer: its 1.000 is more likely a thousand than a one.
func (r Reading) takesFraction() bool {
	return r.Type.Family() != tsql.Integer || r.Round || r.FromValues
}

// castNumber casts text with a decimal point. Integers take no point and money skips commas, so both go by decimal.
func castNumber(verb string, text tsql.SQL, t tsql.Type) tsql.SQL {
	if t.Family() == tsql.Integer || strings.HasSuffix(t.Name, "money") {
		text = tsql.F("%s(%s AS decimal(%d,%d))", verb, text, t.Precision, t.Scale)
	}
	return tsql.F("%s(%s AS %s)", verb, text, t)
}

func (r Reading) numberFunction() function {
	f := function{steps: []step{trimStep(), r.signStep(), r.pointStep(), r.digitsStep()}}
	if r.DecimalSeparator != "." && r.takesFraction() {
		f.traits = append(f.traits, separatorNames[r.DecimalSeparator])
	}
	if r.thousands() != "" {
		f.traits = append(f.traits, "GroupedBy"+separatorNames[r.thousands()])
	}
	f.traits = append(f.traits, r.modes()...)
	switch {
	case r.Type.Family() == tsql.Float:
		f.steps = append(f.steps, floatStep(r.Type.Name))
		f.value = cases("-- A number too small for the type must not become 0.",
			"WHEN x.[Number] <> 0 OR n.[Whole] + p.[Fraction] NOT LIKE N'%[1-9]%' THEN x.[Number]")
	case r.FromValues:
		f.steps = append(f.steps, floatStep("float"), shiftStep())
		f.value = r.exact("m.[Whole]", "m.[Fraction]")
	default:
		f.value = r.exact("n.[Whole]", "p.[Fraction]")
	}
	return f
}

func (r Reading) takesExponent() bool { return r.Type.Family() == tsql.Float || r.FromValues }

func (r Reading) signStep() step {
	const text = "s.[Text]"
	signed := tsql.SQL("CASE WHEN s.[Text] LIKE N'[-+]%' THEN 2 ELSE 1 END")
	digits := tsql.F("SUBSTRING(%s, %s, %d)", text, signed, longest)
	columns := []column{{"Sign", binary("CASE WHEN s.[Text] LIKE N'-%' THEN N'-' ELSE N'' END")}}
	if r.takesExponent() {
		const at = "CHARINDEX(N'e', TRANSLATE(s.[Text], N'E', N'e') + N'e')"
		digits = tsql.F("SUBSTRING(LEFT(%s, %s - 1), %s, %d)", text, at, signed, longest)
		columns = append(columns, column{"Exponent", tsql.F("SUBSTRING(%s, %s, %d)", text, at, longest)})
	}
	if others := lookAlikes[r.thousands()]; others != "" {
		digits = tsql.F("TRANSLATE(%s, %s, %s)", digits, tsql.Text(others), tsql.Text(strings.Repeat(r.thousands(), len([]rune(others)))))
	}
	return step{"u", "The sign apart.", append(columns, column{"Digits", digits})}
}

func (r Reading) pointStep() step {
	if !r.takesFraction() {
		return step{"p", "An integer has no decimals.", []column{{"Whole", "u.[Digits]"}, {"Fraction", "N''"}}}
	}
	at := tsql.F("CHARINDEX(%[1]s, u.[Digits] + %[1]s)", tsql.Text(r.DecimalSeparator))
	return step{"p", "Before and after the decimal separator.", []column{
		{"Whole", "LEFT(u.[Digits], " + at + " - 1)"},
		{"Fraction", tsql.F("SUBSTRING(u.[Digits], %s + 1, %d)", at, longest)},
	}}
}

func (r Reading) digitsStep() step {
	lines := []tsql.SQL{"WHEN u.[Digits] NOT LIKE N'%[0-9]%' OR p.[Fraction] LIKE N'%[^0-9]%' THEN NULL"}
	if r.takesExponent() {
		lines = append(lines, "WHEN u.[Exponent] <> N'' AND (u.[Exponent] NOT LIKE N'_[-+0-9]%' OR u.[Exponent] LIKE N'__%[^0-9]%' OR u.[Exponent] NOT LIKE N'%[0-9]') THEN NULL")
	}
	lines = append(lines, "WHEN p.[Whole] NOT LIKE N'%[^0-9]%' THEN N'0' + p.[Whole]")
	if r.thousands() != "" {
		shape := tsql.Text("999" + strings.Repeat(r.thousands()+"999", 12))
		lines = append(lines,
			tsql.F("WHEN p.[Whole] LIKE N'[1-9]%%[0-9]' AND TRANSLATE(p.[Whole], N'012345678', N'999999999') = RIGHT(%s, LEN(p.[Whole]))", shape),
			tsql.F("    THEN REPLACE(p.[Whole], %s, N'')", tsql.Text(r.thousands())))
	}
	return step{"n", "The digits before the separator, or NULL where the text is no number.", []column{{"Whole", cases(lines...)}}}
}

func floatStep(typeName string) step {
	return step{"x", "The nearest floating-point number.", []column{
		{"Number", tsql.F("TRY_CAST(u.[Sign] + n.[Whole] + N'.' + p.[Fraction] + N'0' + u.[Exponent] AS %s)", typeName)},
	}}
}

// exact casts digits to an integer, decimal or money type.
func (r Reading) exact(whole, fraction tsql.SQL) tsql.SQL {
	cast := func(decimals int) tsql.SQL {
		return castNumber("TRY_CAST", tsql.F("u.[Sign] + N'0' + TRIM(N'0' FROM %s + N'.') + LEFT(%s, %d)", whole, fraction, decimals), r.Type)
	}
	switch {
	case r.Round:
		return cast(r.Type.Scale + 1)
	case !r.takesFraction():
		return tsql.F("TRY_CAST(u.[Sign] + %s AS %s)", whole, r.Type)
	}
	lines := []tsql.SQL{"WHEN " + rest(fraction, r.Type.Scale+1) + " NOT LIKE N'%[1-9]%'", "    THEN " + cast(r.Type.Scale)}
	if r.FromValues {
		lines = append(lines, r.noise(cast(r.Type.Scale+1))...)
	}
	return cases(lines...)
}
