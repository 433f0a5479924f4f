package sqltype

import (
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

func (r Reading) numberShortcuts() []shortcut {
	const whole = "t LIKE N'[-0-9]%' AND t NOT LIKE N'_%[^0-9]%' AND t <> N'-'"
	switch t := r.Type; {
	case t.Family() == tsql.Integer && t.Size() <= 2: // Much of a small type's range has as many digits as its limit.
		return []shortcut{{whole + " AND LEN(t) <= 6", tsql.F("TRY_CAST(t AS %s)", t)}}
	case t.Family() == tsql.Integer && r.thousands() == "":
		return []shortcut{{tsql.F("%s AND LEN(t) <= %d", whole, safeDigits(t)), tsql.F("CAST(t AS %s)", t)}}
	case t.Family() == tsql.Float && r.DecimalSeparator == ".":
		// An exponent below 20 on so few digits cannot take even a real down to 0.
		const modest = "t LIKE N'[-0-9]%[0-9][eE][-+]%[01][0-9]' AND t NOT LIKE N'%[^-+.0-9eE]%' AND t NOT LIKE N'%[eE]_%[^0]%__' AND LEN(t) <= 24"
		return []shortcut{r.separatedShortcut(), {modest, castNumber("TRY_CAST", "t", t)}}
	default:
		return []shortcut{r.separatedShortcut()}
	}
}

// separatedShortcut takes digits with the column's separators that are sure to fit, so that CAST cannot fail.
func (r Reading) separatedShortcut() shortcut {
	point, thousands, family := r.DecimalSeparator, r.thousands(), r.Type.Family()
	// In these patterns P is the decimal separator, G the thousands separator, and S either.
	spell := strings.NewReplacer("P", point, "G", strings.Replace(thousands, "_", "[_]", 1), "S", point+thousands, "D", digit).Replace
	ended := tsql.F("t + %s", tsql.Text(point))
	when := tsql.SQL("t LIKE N'[-0-9]%' AND t LIKE N'%[0-9]' AND LEN(t) <= 30")
	without := func(text tsql.SQL, patterns ...string) {
		for _, pattern := range patterns {
			when += tsql.F(" AND %s NOT LIKE %s", text, tsql.Text(spell(pattern)))
		}
	}
	value := tsql.SQL("t")
	if thousands != "" {
		without("t", "0%G%", "-[0S]%", "%DDDD%G%", "%GDDDD%")
		without(ended, "%G[S]%", "%G_[S]%", "%G__[S]%")
		value = tsql.F("REPLACE(t, %s, N'')", tsql.Text(thousands))
	}
	without("t", "_%[^0-9S]%")
	if family != tsql.Float {
		when += tsql.F(" AND SUBSTRING(%s, 1, %d) LIKE %s", ended, safeDigits(r.Type)+1, tsql.Text(spell("%P%")))
	}
	if family == tsql.Integer {
		without("t", "%P%")
		return shortcut{when, tsql.F("CAST(%s AS %s)", value, r.Type)}
	}
	without("t", "%P%[S]%")
	if family == tsql.Decimal {
		without("t", "%P"+strings.Repeat("_", r.Type.Scale)+"%[1-9]%")
	}
	if point != "." {
		value = tsql.F("TRANSLATE(%s, %s, N'.')", value, tsql.Text(point))
	}
	return shortcut{when, castNumber("CAST", value, r.Type)}
}

// safeDigits is the number of digits before the point that always fit an exact type.
func safeDigits(t tsql.Type) int {
	if t.Name == "decimal" || t.Name == "numeric" {
		return t.Precision - t.Scale
	}
	return t.Precision - t.Scale - 1
}
