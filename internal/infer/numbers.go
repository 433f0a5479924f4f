package infer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/internal/ingest"
)

// numbers reads values as numbers, with one decimal and one thousands separator.
type numbers struct {
	decimal, thousands string

	count, withSymbol  int
	whole, scale       int // the most digits before and after the separator
	symbol             string
	digits             int  // the most that are significant
	pointed, isGrouped bool // text has shown the decimal separator, the thousands separator
	trailing, brackets bool
	isShortened        bool // an exponent such as E+12 stands for digits that are not written
	plain              bool // a value has shown neither of those two
}

var numberSpellings = []numbers{
	{decimal: "."}, {decimal: ","},
	{decimal: ".", thousands: ","}, {decimal: ",", thousands: "."},
	{decimal: ".", thousands: "'"}, {decimal: ",", thousands: " "},
}

var knownSymbols = strings.Fields("% $ € £ ¥ ₹ US$ R$ Fr. kr zł Kč EUR USD GBP CHF")

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func (n *numbers) add(f ingest.Field) bool {
	r := sqltype.Reading{DecimalSeparator: n.decimal, ThousandsSeparator: n.thousands, TrailingMinus: true, Brackets: true}
	switch {
	case f.Kind == ingest.Number:
		r = sqltype.Reading{DecimalSeparator: "."}
	case f.Kind != ingest.Text:
		return false
	case strings.Trim(f.Text, "0123456789.,-") != "": // most values need no search for symbols
		r.Symbols = knownSymbols
	}
	v, ok := r.ParseNumber(f.Text)
	if !ok || looksLikeCode(f.Text, v) || v.Symbol != "" && n.symbol != "" && v.Symbol != n.symbol { // two currencies do not add up
		return false
	}
	if n.count++; v.Symbol != "" {
		n.symbol, n.withSymbol = v.Symbol, n.withSymbol+1
	}
	whole, scale := len(strings.TrimLeft(v.Whole, "0")), len(v.Fraction)
	if exponent, err := strconv.Atoi(v.Exponent); err == nil {
		whole, scale = whole+exponent, len(strings.TrimRight(v.Fraction, "0"))-exponent
	}
	n.whole, n.scale, n.isGrouped = max(n.whole, whole), max(n.scale, scale), n.isGrouped || v.IsGrouped
	n.digits, n.isShortened = max(n.digits, len(strings.Trim(v.Whole+v.Fraction, "0"))), n.isShortened || len(v.Exponent) == 3 && scale < 0
	n.pointed = n.pointed || v.HasPoint && f.Kind == ingest.Text
	n.trailing, n.brackets, n.plain = n.trailing || v.TrailingMinus, n.brackets || v.Brackets, n.plain || !v.TrailingMinus && !v.Brackets
	return true
}

// looksLikeCode is true for what would convert, but is more likely +49301, 01067, an account number, 12E3 or an ordinal such as 5.
func looksLikeCode(text string, v sqltype.Number) bool {
	exponent, _ := strconv.Atoi(v.Exponent)
	oddExponent := max(exponent, -exponent) > 300 || v.Exponent != "" && isDigits(v.Exponent) && !v.HasPoint
	isPaddedAmount := v.HasPoint && len(v.Whole) > 3
	return strings.HasPrefix(text, "+") || len(v.Whole) > 1 && v.Whole[0] == '0' && !isPaddedAmount || len(v.Whole) > 18 && !v.HasPoint ||
		oddExponent || v.HasPoint && v.Fraction == ""
}

func (n *numbers) declare() (d declared) {
	switch {
	case n.thousands != "" && !n.isGrouped, n.thousands == "" && n.decimal != "." && !n.pointed:
		return d // a simpler reading gives the same result
	case !n.plain && !n.pointed && n.symbol == "", n.symbol == "%" && n.withSymbol < n.count:
		return d // (1) may be a footnote, and 0.5 among percentages may be 50%
	}
	add := func(isNeeded bool, key, value string) {
		if isNeeded {
			d.settings = append(d.settings, setting{key: key, value: value})
		}
	}
	negative := slice.Filter([]string{"trailing", "brackets"}, func(way string) bool {
		return way == "trailing" && n.trailing || way == "brackets" && n.brackets
	})
	add(n.decimal != ".", "decimal_separator", quote(n.decimal))
	add(n.thousands != "", "thousands_separator", quote(n.thousands))
	add(len(negative) > 0, "negative", quoteList(negative))
	add(n.symbol != "", "symbols", quoteList([]string{n.symbol}))
	add(n.symbol == "%", "divide_by", "100")
	if n.pointed || n.isGrouped {
		d.topic, d.choice = "decimal separator", n.decimal
	}
	switch d.sqlType = n.sqlType(); {
	case d.sqlType == "float" && n.digits > 15:
		d.note = "A float keeps only about 15 digits."
	case n.symbol == "%":
		d.note = "5% is stored as 0.05."
	case n.symbol != "":
		d.note = "The symbol " + n.symbol + " is not stored."
	}
	return d
}

func (n *numbers) sqlType() string {
	scale := n.scale + n.scale%2
	if n.symbol == "%" {
		scale += 2
	}
	switch digits := n.whole + 3 + scale; {
	case n.isShortened || n.scale > 12 || digits > 38:
		return "float"
	case scale == 0 && n.whole <= 8:
		return "int"
	case scale == 0 && n.whole <= 18:
		return "bigint"
	case digits <= 19:
		return fmt.Sprintf("decimal(19,%d)", scale)
	}
	return fmt.Sprintf("decimal(38,%d)", scale)
}
