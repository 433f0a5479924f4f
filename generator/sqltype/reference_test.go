package sqltype

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/etlgen/etlgen/generator/tsql"
)

// reference is docs/conversions.md written in Go, by other means than the generated SQL.
// It knows no null markers, declared words or time zones, and of the date formats only dd.MM.yyyy, d MMMM yyyy and the counts.
func reference(r Reading, text string) string {
	text = strings.Trim(text, " \t\r\n\u00a0")
	family := r.Type.Family()
	switch {
	case text == "":
		return "NULL"
	case family == tsql.Characters:
		return referenceText(r.Type, text)
	case family != tsql.Bytes && len(text) > 100:
		return refused
	}
	switch family {
	case tsql.Integer, tsql.Decimal, tsql.Float:
		return referenceNumber(r, text)
	case tsql.Bit:
		for bit, words := range []string{"0 false no n nein falsch off", "1 true yes y ja j wahr on x"} {
			if slices.Contains(strings.Fields(words), strings.ToLower(text)) {
				return strconv.Itoa(bit)
			}
		}
	case tsql.GUID:
		const bare = `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`
		if match(bare+`|\{`+bare+`\}`, text) != nil {
			return strings.ToUpper(strings.Trim(text, "{}"))
		}
	case tsql.Bytes:
		if m := match(`(?:0[xX])?((?:[[:xdigit:]]{2})*)`, text); m != nil && len(m[1]) <= 2*r.Type.Length {
			return "0x" + strings.ToUpper(m[1])
		}
	case tsql.Date, tsql.Time, tsql.DateTime, tsql.DateTimeOffset:
		return referenceDateTime(r, text)
	}
	return refused
}

func match(pattern, text string) []string {
	return regexp.MustCompile(`(?s)^(?:` + pattern + `)$`).FindStringSubmatch(text)
}

func referenceText(t tsql.Type, text string) string {
	units, fault := utf16.Encode([]rune(text)), ""
	if len(units) > t.Length {
		units, fault = units[:t.Length], " !length"
	}
	return strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(string(utf16.Decode(units))) + fault
}

// referencePlain respells a number that has a symbol, brackets or a trailing minus. It tries every allowed arrangement.
func referencePlain(r Reading, text string) string {
	const digits, gap = `([\d.,](?:.*[\d.,])?)`, `[ \x{a0}\x{202f}]*`
	dressed := func(inner string) (patterns []string) {
		for _, symbol := range r.Symbols {
			patterns = append(patterns, regexp.QuoteMeta(symbol)+gap+inner, inner+gap+regexp.QuoteMeta(symbol))
		}
		return patterns
	}
	for _, sign := range []struct {
		before, after, plain string
		isAllowed            bool
	}{{"", "", "", true}, {`\+`, "", "", true}, {"-", "", "-", true}, {"", "-", "-", r.TrailingMinus}, {`\(`, `\)`, "-", r.Brackets}} {
		patterns := append(dressed(sign.before+digits+sign.after), sign.before+digits+sign.after)
		for _, inside := range dressed(digits) {
			patterns = append(patterns, sign.before+inside+sign.after)
		}
		for _, pattern := range patterns {
			if m := match(pattern, text); m != nil && sign.isAllowed {
				return sign.plain + m[1]
			}
		}
	}
	return text
}

func referenceNumber(r Reading, text string) string {
	t, whole := r.Type, `\d*`
	text = referencePlain(r, text)
	if r.ThousandsSeparator == " " {
		text = strings.ReplaceAll(text, "\u00a0", " ")
	}
	if r.ThousandsSeparator != "" {
		whole += `|[1-9]\d{0,2}(?:` + regexp.QuoteMeta(r.ThousandsSeparator) + `\d{3})+`
	}
	m := match(`([-+]?)(`+whole+`)(`+regexp.QuoteMeta(r.DecimalSeparator)+`(\d*))?([eE][-+]?\d+)?`, text)
	if m == nil || m[2]+m[4] == "" || m[3] != "" && m[5] == "" && t.Family() == tsql.Integer && !r.Round {
		return refused
	}
	digits := "0" + strings.ReplaceAll(m[2], r.ThousandsSeparator, "") + "." + m[4] + "0"
	if r.ImpliedDecimals > 0 {
		undivided, _ := new(big.Rat).SetString(fmt.Sprint(digits, "e-", r.ImpliedDecimals))
		digits = undivided.FloatString(len(digits) + r.ImpliedDecimals)
	}
	if t.Family() == tsql.Float {
		f, err := strconv.ParseFloat(m[1]+digits+m[5], 64)
		if err != nil || math.Abs(f) < 0x1p-1022 && strings.ContainsAny(digits, "123456789") {
			return refused
		}
		return fmt.Sprint(f + 0)
	}
	exponent, _ := strconv.Atoi(strings.TrimLeft(m[5], "eE"))
	isShortened := t.Scale == 0 && match(`E\+\d\d`, m[5]) != nil && exponent > max(10, len(m[4]))
	if isShortened || exponent < -39 || exponent > 39 {
		return refused
	}
	exact, _ := new(big.Rat).SetString(fmt.Sprint(m[1], digits, "e", exponent))
	spelled := exact.FloatString(t.Scale)
	stored, _ := new(big.Rat).SetString(spelled)
	units := strings.Replace(spelled, ".", "", 1)
	fits := len(strings.TrimLeft(units, "-0")) <= t.Precision
	if bits := map[string]int{"smallint": 16, "int": 32, "bigint": 64, "smallmoney": 32, "money": 64}[t.Name]; bits > 0 {
		_, err := strconv.ParseInt(units, 10, bits)
		fits = err == nil
	} else if t.Name == "tinyint" {
		fits = stored.Sign() >= 0 && stored.Cmp(big.NewRat(255, 1)) <= 0
	}
	if !fits || stored.Cmp(exact) != 0 && !r.Round {
		return refused
	}
	return stored.FloatString(t.Scale)
}

// referenceCount spells Unix and Excel times in ISO 8601.
func referenceCount(format, text string) string {
	decimals := map[string]int{"unix": 7, "unix_ms": 4, "excel": 20}[format]
	count, _ := new(big.Rat).SetString(strings.Replace(text, ",", ".", 1))
	if match(fmt.Sprintf(`-?\d+|-?\d*[.,]\d{1,%d}`, decimals), text) == nil || len(text) > 30 {
		return "no count"
	}
	if len(strings.TrimLeft(count.FloatString(0), "-")) > 15 {
		return "out of range"
	}
	zone := "Z"
	switch format {
	case "unix_ms":
		count.Quo(count, big.NewRat(1000, 1))
	case "excel":
		if count.Cmp(big.NewRat(61, 1)) < 0 {
			return "before March 1900"
		}
		count.SetString(count.Mul(count, big.NewRat(86400, 1)).FloatString(3))
		count, zone = count.Sub(count, big.NewRat(25569*86400, 1)), ""
	}
	ticks, _ := new(big.Int).SetString(count.Mul(count, big.NewRat(1e7, 1)).FloatString(0), 10)
	seconds, rest := ticks.DivMod(ticks, big.NewInt(1e7), new(big.Int))
	if time.Unix(seconds.Int64(), 0).UTC().Year() < 1753 {
		return "before 1753"
	}
	return time.Unix(seconds.Int64(), 100*rest.Int64()).UTC().Format("2006-01-02T15:04:05.0000000") + zone
}

func referenceMonth(name string) int {
	for i, names := range []string{"jan january januar jänner", "feb february februar", "mar mär mrz march märz", "apr april", "may mai",
		"jun june juni", "jul july juli", "aug august", "sep september", "oct okt october oktober", "nov november",
		"dec dez december dezember"} {
		if slices.Contains(strings.Fields(names), strings.ToLower(name)) {
			return i + 1
		}
	}
	return 0
}

// referenceISO gives the text with its date as yyyy-MM-dd.
func referenceISO(r Reading, text string) string {
	if r.Type.Family() == tsql.Time {
		return "1900-01-01T" + text
	}
	format := strings.Join(r.DateFormats, "")
	if m := match(`(\d\d?) (\pL+) (\d{4})([ T].*)?`, text); m != nil && format == "d MMMM yyyy" {
		return fmt.Sprintf("%s-%02d-%02s%s", m[3], referenceMonth(m[2]), m[1], m[4])
	}
	if match(`-?\d*[.,]?\d+`, text) != nil && (format == "excel" || strings.HasPrefix(format, "unix")) {
		return referenceCount(format, text)
	}
	if m := match(`(\d\d?)\.(\d\d?)\.(\d{4})([ T].*)?`, text); m != nil && format == "dd.MM.yyyy" {
		return fmt.Sprintf("%s-%02s-%02s%s", m[3], m[2], m[1], m[4])
	}
	text = regexp.MustCompile(`^(\d{8}T\d\d)(\d\d)(\d\d)`).ReplaceAllString(text, "$1:$2:$3")
	text = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)($|[ T])`).ReplaceAllString(text, "$1-$2-$3$4")
	if m := match(`(.{10})(Z|[-+]\d\d:\d\d)`, text); m != nil && r.Type.Family() == tsql.Date {
		return m[1] + "T00:00" + m[2]
	}
	return text
}

func referenceDateTime(r Reading, text string) string {
	t := r.Type
	m := match(`(\d{4}-\d\d-\d\d)(?:[ T](\d\d?:\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: *(Z|([-+]\d\d)(?::?([0-5]\d))?))?)?`,
		referenceISO(r, text))
	if m == nil {
		return refused
	}
	or := func(s, absent string) string { return map[bool]string{true: absent, false: s}[s == ""] }
	fraction := strings.TrimRight(m[4], "0")
	at, err := time.Parse("2006-01-02 15:04:05-07:00",
		m[1]+" "+or(m[2], "0:00")+":"+or(m[3], "00")+"."+or(fraction, "0")+or(m[6], "+00")+":"+or(m[7], "00"))
	_, offset := at.Zone()
	if err != nil || at.Year() < 1 || len(fraction) > t.Scale || offset > 14*3600 || offset < -14*3600 {
		return refused
	}
	ok, layout := offset == 0, "2006-01-02 15:04:05.9999999"
	switch t.Name {
	case "date":
		ok, layout = at.Hour()+at.Minute()+at.Second() == 0, time.DateOnly
	case "time":
		layout = "15:04:05.9999999"
	case "datetime":
		ok = ok && at.Year() >= 1753 && slices.Contains([]int{0, 3, 7}, at.Nanosecond()/1e6%10)
	case "smalldatetime":
		ok = ok && at.Second() == 0 && m[1] >= "1900-01-01" && m[1] <= "2079-06-06"
	case "datetimeoffset":
		nearEnd := m[1] == "0001-01-01" && at.Hour() < 14 && offset > 0 || m[1] == "9999-12-31" && at.Hour() >= 10 && offset < 0
		ok, layout = m[5] != "" && !nearEnd, layout+" -07:00"
	}
	if !ok {
		return refused
	}
	return at.Format(layout)
}
