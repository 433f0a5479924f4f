package sqltype

import "github.com/etlgen/etlgen/generator/tsql"

// A float that is declared as an integer, decimal or money arrives as text such as 1.250000000000000e+002.

// shiftStep moves the point. It does so in text, because a cast from float would change digits.
func shiftStep() step {
	const (
		zeros    = "REPLICATE(N'0', 40)"
		padded   = zeros + " + p.[Whole] + p.[Fraction] + " + zeros
		exponent = "TRY_CAST(SUBSTRING(u.[Exponent], 2, 100) AS int)"
		isFloat  = "WHEN x.[Number] IS NOT NULL AND LEN(p.[Whole]) = 1 AND LEN(p.[Fraction]) <= 20 AND " + exponent + " BETWEEN -39 AND 39"
	)
	return step{"m", "A float comes with an exponent: move the point.", []column{
		{"Whole", cases("WHEN u.[Exponent] = N'' THEN n.[Whole]", isFloat, "    THEN LEFT("+padded+", "+exponent+" + 41)")},
		{"Fraction", cases("WHEN u.[Exponent] = N'' THEN p.[Fraction]", isFloat, "    THEN SUBSTRING("+padded+", "+exponent+" + 42, 100)")},
	}}
}

// noise gives the lines of a CASE that round a float or real which misses the type's scale only because it is binary.
func (r Reading) noise(rounded tsql.SQL) []tsql.SQL {
	const number, asReal = "x.[Number]", "TRY_CAST(x.[Number] AS real)"
	scale := r.Type.Scale
	near := tsql.F("ROUND(%s, %d)", number, scale)
	return []tsql.SQL{
		"WHEN u.[Exponent] = N'' OR m.[Whole] IS NULL THEN NULL",
		"-- The binary noise of a float is no lost digit.",
		tsql.F("WHEN %[1]s <> 0 AND ABS(%[1]s - %[2]s) <= ABS(%[2]s) * 1e-15 + 1e-%[3]d", near, number, scale+9),
		"    THEN " + rounded,
		"-- Nor is that of a real, which has seven digits.",
		tsql.F("WHEN ABS(%[2]s) < 1e%[4]d AND ABS(%[3]s - %[2]s) <= ABS(%[2]s) * 1e-15 AND TRY_CAST(%[1]s AS real) = %[3]s", near, number, asReal, 7-scale),
		"    THEN " + rounded,
	}
}
