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
// It knows no null markers, declared words or time zones, and of the date formats only dd.MM.yyyy.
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
	default:
		return referenceMoment(r, text)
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

func referenceNumber(r Reading, text string) string {
	t, whole := r.Type, `\d*`
	if r.ThousandsSeparator == " " {
		text = strings.ReplaceAll(text, "\u00a0", " ")
	}
	if r.ThousandsSeparator != "" {
		whole += `|[1-9]\d{0,2}(?:` + regexp.QuoteMeta(r.ThousandsSeparator) + `\d{3})+`
	}
	m := match(`([-+]?)(`+whole+`)(`+regexp.QuoteMeta(r.DecimalSeparator)+`(\d*))?([eE][-+]?\d+)?`, text)
	if m == nil || m[2]+m[4] == "" || m[5] != "" && t.Family() != tsql.Float || m[3] != "" && t.Family() == tsql.Integer && !r.Round {
		return refused
	}
	digits := "0" + strings.ReplaceAll(m[2], r.ThousandsSeparator, "") + "." + m[4] + "0"
	if t.Family() == tsql.Float {
		f, err := strconv.ParseFloat(m[1]+digits+m[5], 64)
		if err != nil || math.Abs(f) < 0x1p-1022 && strings.ContainsAny(digits, "123456789") {
			return refused
		}
		return fmt.Sprint(f + 0)
	}
	exact, _ := new(big.Rat).SetString(m[1] + digits)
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

// referenceISO gives the text with its date as yyyy-MM-dd.
func referenceISO(r Reading, text string) string {
	if r.Type.Family() == tsql.Time {
		return "1900-01-01T" + text
	}
	if m := match(`(\d\d?)\.(\d\d?)\.(\d{4})([ T].*)?`, text); m != nil && len(r.DateFormats) > 0 {
		return fmt.Sprintf("%s-%02s-%02s%s", m[3], m[2], m[1], m[4])
	}
	text = regexp.MustCompile(`^(\d{8}T\d\d)(\d\d)(\d\d)`).ReplaceAllString(text, "$1:$2:$3")
	text = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)($|[ T])`).ReplaceAllString(text, "$1-$2-$3$4")
	if m := match(`(.{10})(Z|[-+]\d\d:\d\d)`, text); m != nil && r.Type.Family() == tsql.Date {
		return m[1] + "T00:00" + m[2]
	}
	return text
}

func referenceMoment(r Reading, text string) string {
	t := r.Type
	m := match(`(\d{4}-\d\d-\d\d)(?:[ T](\d\d?:\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: *(Z|([-+]\d\d)(?::?([0-5]\d))?))?)?`, referenceISO(r, text))
	if m == nil {
		return refused
	}
	or := func(s, absent string) string { return map[bool]string{true: absent, false: s}[s == ""] }
	fraction := strings.TrimRight(m[4], "0")
	at, err := time.Parse("2006-01-02 15:04:05-07:00", m[1]+" "+or(m[2], "0:00")+":"+or(m[3], "00")+"."+or(fraction, "0")+or(m[6], "+00")+":"+or(m[7], "00"))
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
