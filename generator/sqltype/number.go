package sqltype

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// number is what the exact and the floating-point types share: how a number is written.
type number struct{ plain }

var (
	numberSpelling = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	errNumber      = errors.New("write a number such as -1.5")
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

// takesFraction is false for a plain integer: without an exponent, its 1.000 more likely means a thousand than one.
func (r Reading) takesFraction() bool {
	return r.Type.Family() != tsql.Integer || r.Round || r.FromValues
}

func (number) validate(r Reading) error {
	switch thousands := r.thousands(); {
	case r.DecimalSeparator != "." && r.DecimalSeparator != ",":
		return fmt.Errorf(`decimal_separator is %q; write "." or ","`, r.DecimalSeparator)
	case thousands != "" && separatorNames[thousands] == "":
		return fmt.Errorf(`thousands_separator is %q; write ".", ",", "'", "_" or " ", or "" for none`, thousands)
	case thousands == r.DecimalSeparator:
		return fmt.Errorf("decimal_separator and thousands_separator are both %q; set one of them to another character", thousands)
	}
	for _, symbol := range r.Symbols {
		if !isSymbol(symbol) {
			return fmt.Errorf(`symbols has %q; write a currency or unit such as "$", "EUR" or "%%", without digits, signs or blanks`, symbol)
		}
	}
	return nil
}

// isSymbol refuses what could be part of the number. A point may only end a word, as in Fr.
func isSymbol(symbol string) bool {
	word := strings.TrimSuffix(symbol, ".")
	return word != "" && tsql.Length(word) == len([]rune(word)) && !strings.ContainsAny(word, "0123456789+-().,'_"+Blanks)
}

// symbols puts the longest first, so that US$ is found before $.
func (r Reading) symbols() []string {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	return slices.Compact(slices.SortedFunc(slices.Values(r.Symbols), longestFirst))
}

func (r Reading) numberExample() string {
	digits := "1" + r.thousands() + "234"
	if r.Type.Family() == tsql.Float || r.Type.Scale > 0 {
		digits += r.DecimalSeparator + "5"
	}
	example := ", written like -" + digits
	if r.TrailingMinus {
		example += " or " + digits + "-"
	}
	if r.Brackets {
		example += " or (" + digits + ")"
	}
	if len(r.Symbols) > 0 {
		example += ", with at most one of " + strings.Join(r.symbols(), " ")
	}
	if r.ImpliedDecimals > 0 {
		example += ", after dividing by 1" + strings.Repeat("0", r.ImpliedDecimals)
	}
	return example
}

// onlyDigits is true for short text of digits, minus signs and a separator. TRY_CAST rejects any that are misplaced.
func onlyDigits(text tsql.SQL, separator string) tsql.SQL {
	return tsql.F("LEN(%[1]s) <= 30 AND %[1]s LIKE N'%%[0-9]' AND %[1]s NOT LIKE N'%%[^-0-9%[2]s]%%'", text, separator)
}

// orGrouped extends a test to numbers with thousands separators and the given number of decimals.
func (r Reading) orGrouped(text tsql.SQL, decimals int) tsql.SQL {
	if r.thousands() == "" {
		return ""
	}
	shape := "000" + strings.Repeat(r.thousands()+"000", 2) + r.DecimalSeparator + strings.Repeat("0", decimals)
	return tsql.F("\n    OR %[1]s LIKE N'[1-9]%%%[2]s' AND %[3]s = RIGHT(%[4]s, LEN(%[1]s))",
		text, r.DecimalSeparator+strings.Repeat("_", decimals), zeroed(text), tsql.Text(shape))
}

// zeroed is the shape of a text: each digit becomes 0.
func zeroed(text tsql.SQL) tsql.SQL { return "TRANSLATE(" + text + ", N'123456789', N'000000000')" }

// withPoint respells a number's separators as a cast wants them.
func (r Reading) withPoint(text tsql.SQL) tsql.SQL {
	if r.thousands() != "" {
		text = tsql.F("REPLACE(%s, %s, N'')", text, tsql.Text(r.thousands()))
	}
	if r.DecimalSeparator != "." {
		text = tsql.F("REPLACE(%s, %s, N'.')", text, tsql.Text(r.DecimalSeparator))
	}
	return text
}

func (number) unknownToText(declared tsql.Type, value tsql.SQL) tsql.SQL {
	return unknownNumberText(declared, value)
}

// unknownNumberText distinguishes a float from money by its text. Babelfish spells money exactly without a style, and not with one.
func unknownNumberText(declared tsql.Type, value tsql.SQL) tsql.SQL {
	text := tsql.AsUnicode(value)
	return cases(
		"WHEN "+binary(styled(value, moneyStyle))+" LIKE N'%[0-9]e[-+]%' THEN "+floatText(value, declared),
		"WHEN "+binary(text)+" LIKE N'%.____' THEN "+text,
		"ELSE "+styled(value, moneyStyle))
}
