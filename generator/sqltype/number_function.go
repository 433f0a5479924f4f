package sqltype

import (
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// symbolGap lists the characters that may appear between a number and its symbol.
const symbolGap = " \u00a0\u202f"

// numberFunction takes a number apart, into g.[Sign], u.[Exponent] and the digits before and after the point.
// The whole digits are NULL if the text is not a number.
func (r Reading) numberFunction() (f *Function, whole, fraction tsql.SQL) {
	f = &Function{Steps: []Step{trimStep()}, settings: r.numberSettings()}
	digits := tsql.SQL("g.[Text]")
	if len(r.Symbols) == 0 {
		f.Steps = append(f.Steps, r.signStep("s.[Text]"))
	} else {
		outside := Step{"a", "Without a symbol outside the sign.", []Result{{"Text", cases(r.withoutSymbol("s.[Text]")...)}}}
		inside := Step{"b", "Or without one inside it.", []Result{{"Text", cases(
			append([]tsql.SQL{"WHEN a.[Text] <> s.[Text] THEN g.[Text]"}, r.withoutSymbol("g.[Text]")...)...)}}}
		f.Steps = append(f.Steps, outside, r.signStep("a.[Text]"), inside)
		digits = "b.[Text]"
	}
	f.Steps = append(f.Steps, r.unsignedStep(digits), r.pointStep("u.[Digits]"), r.digitsStep("u.[Digits]"))
	if r.ImpliedDecimals == 0 {
		return f, "n.[Whole]", "p.[Fraction]"
	}
	padded := tsql.Literal(strings.Repeat("0", r.ImpliedDecimals)) + " + n.[Whole]"
	f.Steps = append(f.Steps, Step{"q", "Divided, by moving the point.", []Result{
		{"Whole", "LEFT(" + padded + ", LEN(n.[Whole]))"},
		{"Fraction", tsql.F("RIGHT(%s, %d) + p.[Fraction]", padded, r.ImpliedDecimals)},
	}})
	return f, "q.[Whole]", "q.[Fraction]"
}

func (r Reading) numberSettings() (names []string) {
	add := func(isSet bool, name string) {
		if isSet {
			names = append(names, name)
		}
	}
	add(r.DecimalSeparator != ".", separatorNames[r.DecimalSeparator])
	add(r.thousands() != "", "GroupedBy"+separatorNames[r.thousands()])
	add(r.TrailingMinus, "TrailingMinus")
	add(r.Brackets, "Brackets")
	add(len(r.Symbols) > 0, digest("Symbols", r.symbols()...))
	add(r.ImpliedDecimals > 0, fmt.Sprint("Implied", r.ImpliedDecimals))
	return append(names, r.modes()...)
}

// withoutSymbol gives the lines of a CASE that take one symbol, and the gap beside it, off either end.
func (r Reading) withoutSymbol(text tsql.SQL) (lines []tsql.SQL) {
	// The bar keeps TRIM off the other end, where a blank is an error.
	trim := func(padded tsql.SQL) tsql.SQL { return tsql.F("TRIM(%s FROM %s)", tsql.Text(symbolGap), padded) }
	for _, symbol := range r.symbols() {
		n := tsql.Length(symbol)
		after, before := trim(rest(text, n+1)+" + N'|'"), trim(tsql.F("N'|' + LEFT(%[1]s, LEN(%[1]s) - %d)", text, n))
		lines = append(lines,
			tsql.F("WHEN LEFT(%s, %d) = %s THEN REVERSE(%s)", text, n, tsql.Text(symbol), rest("REVERSE("+after+")", 2)),
			tsql.F("WHEN RIGHT(%s, %d) = %s THEN %s", text, n, tsql.Text(symbol), rest(before, 2)))
	}
	return append(lines, "ELSE "+text)
}

func (r Reading) signStep(text tsql.SQL) Step {
	negative := text + " LIKE N'-%'"
	lines := []tsql.SQL{"WHEN " + text + " LIKE N'[-+]%' THEN " + rest(text, 2)}
	if r.TrailingMinus {
		negative += " OR " + text + " LIKE N'%-'"
		lines = append(lines, tsql.F("WHEN %[1]s LIKE N'%%-' THEN LEFT(%[1]s, LEN(%[1]s) - 1)", text))
	}
	if r.Brackets {
		negative += " OR " + text + " LIKE N'(%)'"
		lines = append(lines, tsql.F("WHEN %[1]s LIKE N'(%%)' THEN SUBSTRING(%[1]s, 2, LEN(%[1]s) - 2)", text))
	}
	return Step{"g", "Split off the sign. A second sign stays in the text and fails the test for digits.", []Result{
		{"Sign", binary("CASE WHEN " + negative + " THEN N'-' ELSE N'' END")}, {"Text", cases(append(lines, "ELSE "+text)...)},
	}}
}

func (r Reading) unsignedStep(text tsql.SQL) Step {
	at := tsql.F("CHARINDEX(N'e', TRANSLATE(%s, N'E', N'e') + N'e')", text)
	digits, exponent := tsql.F("LEFT(%s, %s - 1)", text, at), tsql.F("SUBSTRING(%s, %s, %d)", text, at, longest)
	if others := lookAlikes[r.thousands()]; others != "" {
		digits = tsql.F("TRANSLATE(%s, %s, %s)", digits, tsql.Text(others), tsql.Text(strings.Repeat(r.thousands(), len([]rune(others)))))
	}
	return Step{"u", "The digits, with plain separators and without an exponent.", []Result{{"Exponent", exponent}, {"Digits", digits}}}
}

func (r Reading) pointStep(digits tsql.SQL) Step {
	at := tsql.F("CHARINDEX(%[1]s, %[2]s + %[1]s)", tsql.Text(r.DecimalSeparator), digits)
	return Step{"p", "Before and after the decimal separator.", []Result{
		{"Whole", "LEFT(" + digits + ", " + at + " - 1)"},
		{"Fraction", tsql.F("SUBSTRING(%s, %s + 1, %d)", digits, at, longest)},
	}}
}

func (r Reading) digitsStep(digits tsql.SQL) Step {
	lines := []tsql.SQL{
		"WHEN " + digits + " NOT LIKE N'%[0-9]%' OR p.[Fraction] LIKE N'%[^0-9]%' THEN NULL",
		"WHEN u.[Exponent] <> N'' AND (u.[Exponent] NOT LIKE N'_[-+0-9]%' " +
			"OR u.[Exponent] LIKE N'__%[^0-9]%' OR u.[Exponent] NOT LIKE N'%[0-9]') THEN NULL",
	}
	if !r.takesFraction() {
		lines = append(lines, "WHEN u.[Exponent] = N'' AND p.[Whole] <> "+digits+" THEN NULL")
	}
	lines = append(lines, "WHEN p.[Whole] NOT LIKE N'%[^0-9]%' THEN N'0' + p.[Whole]")
	if r.thousands() != "" {
		shape := tsql.Text("999" + strings.Repeat(r.thousands()+"999", 12))
		lines = append(lines,
			tsql.F("WHEN p.[Whole] LIKE N'[1-9]%%[0-9]' AND TRANSLATE(p.[Whole], N'012345678', N'999999999') = RIGHT(%s, LEN(p.[Whole]))", shape),
			tsql.F("    THEN REPLACE(p.[Whole], %s, N'')", tsql.Text(r.thousands())))
	}
	return Step{"n", "The digits before the separator, or NULL if the text is not a number.", []Result{{"Whole", cases(lines...)}}}
}
