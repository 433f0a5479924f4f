package ingest

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// cell is a worksheet's cell as it is stored.
type cell struct {
	kind, style, value string
	formula, stored    bool
}

// style is what matters of a cell's number format.
type style struct {
	display display
	mask    []string // the texts around and between the digits of a format such as 00000 or "K-"0000; else nil
}

// display is what a number format makes of a number.
type display uint8

const (
	asNumber display = iota
	asDateTime
	asDuration
)

func displayOfBuiltIn(id int) display {
	switch {
	case id == 46:
		return asDuration
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 45 <= id && id <= 47, 50 <= id && id <= 58, 71 <= id && id <= 81:
		return asDateTime
	}
	return asNumber
}

var (
	formatLiteral  = regexp.MustCompile(`"[^"]*"|[\\_*].`)
	formatDuration = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	formatSetting  = regexp.MustCompile(`\[[^\]]*\]|general|standard`)
)

func displayOfCode(code string) display {
	code = formatLiteral.ReplaceAllString(strings.ToLower(code), "")
	if formatDuration.MatchString(code) {
		return asDuration
	}
	// Some programs leave a unit unquoted, as in 0.00 km.
	code = formatSetting.ReplaceAllString(strings.ReplaceAll(code, "s.0", "s"), "")
	hasDigits := strings.ContainsAny(code, "#?") || strings.HasPrefix(code, "0")
	if strings.ContainsAny(code, "ymdhs") && !hasDigits {
		return asDateTime
	}
	return asNumber
}

var (
	maskSetting = regexp.MustCompile(`^(\[[^\]<>=]*\])+`)
	maskPiece   = regexp.MustCompile(`^(?:0|"([^"]*)"|\\(.)|([-/() ])|_.)`)
)

// digitMask cuts a format that pads whole numbers with zeros at each zero. It is nil for any other format.
func digitMask(code string) []string {
	mask := []string{""}
	for code = maskSetting.ReplaceAllString(code, ""); code != "" && code[0] != ';'; {
		piece := maskPiece.FindStringSubmatch(code)
		if piece == nil {
			return nil
		}
		if code = code[len(piece[0]):]; piece[0] == "0" {
			mask = append(mask, "")
		}
		mask[len(mask)-1] += strings.Join(piece[1:], "")
	}
	if len(mask) <= 2 {
		return nil
	}
	return mask
}

// show writes a whole number under the mask, as Excel does. It is empty where the mask does not apply.
func (s style) show(number string) string {
	if s.mask == nil || strings.Trim(number, "0123456789") != "" {
		return ""
	}
	places := len(s.mask) - 1
	number = strings.Repeat("0", max(0, places-len(number))) + number
	surplus := len(number) - places
	var shown strings.Builder
	shown.WriteString(s.mask[0] + number[:surplus])
	for i, after := range s.mask[1:] {
		shown.WriteByte(number[surplus+i])
		shown.WriteString(after)
	}
	return shown.String()
}

func (b *workbook) field(c cell) (Field, error) {
	switch {
	case c.formula && c.value == "" && (!c.stored || c.kind != "str"):
		return Field{Text: "#FORMULA", Kind: Uncalculated}, nil
	case c.value == "":
		return Field{}, nil
	}
	switch c.kind {
	case "s":
		text, err := b.strings.lookUp(c.value)
		return Field{Text: text}, err
	case "str", "inlineStr":
		return Field{Text: unescape(c.value)}, nil
	case "b":
		return Field{Text: strconv.FormatBool(c.value == "1" || c.value == "true"), Kind: Boolean}, nil
	case "e":
		return Field{Text: c.value, Kind: Failed}, nil
	case "d":
		return Field{Text: strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(c.value, "Z"), ".000"), "T00:00:00"), Kind: DateTime}, nil
	}
	return b.number(c), nil
}

func (b *workbook) number(c cell) Field {
	const lastDay = 2958465 // 31 December 9999
	value, err := strconv.ParseFloat(strings.TrimSpace(c.value), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return Field{Text: c.value, Kind: Failed}
	}
	var format style
	if number, _ := strconv.Atoi(c.style); 0 <= number && number < len(b.styles) {
		format = b.styles[number]
	}
	if format.display == asNumber || value < 0 || value >= lastDay+1 {
		text := digits(c.value, value)
		return Field{Text: text, Kind: Number, Shown: format.show(text)}
	}
	// Excel keeps times to the millisecond; what lies below is binary noise.
	const day = 24 * 60 * 60 * 1000
	total := int64(math.Round(value * day))
	days, clock := int(total/day), time.UnixMilli(total%day).UTC()
	switch {
	case format.display == asDuration:
		return Field{Text: fmt.Sprintf("%02d%s", 24*days+clock.Hour(), clock.Format(":04:05.999")), Kind: DateTime}
	case days == 0:
		return Field{Text: clock.Format("15:04:05.999"), Kind: DateTime}
	case total%day == 0:
		return Field{Text: b.date(days), Kind: DateTime}
	}
	return Field{Text: b.date(days) + clock.Format("T15:04:05.999"), Kind: DateTime}
}

func (b *workbook) date(days int) string {
	switch {
	case b.date1904:
		days += 1462
	case days == 60:
		return "1900-02-29" // which only Excel has
	case days < 60:
		days++
	}
	return time.Date(1899, time.December, 30+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// digits drops the binary noise beyond Excel's 15 digits. A whole number stays as it is stored.
func digits(stored string, value float64) string {
	if value == 0 {
		return "0"
	}
	if stored[0] != '0' && strings.Trim(stored, "-0123456789") == "" {
		return stored
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	return floatField(value, 64).Text
}

var escapedUnits = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// unescape restores the characters that a workbook spells like _x000D_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedUnits.ReplaceAllStringFunc(text, func(escapes string) string {
		var units []uint16
		for ; escapes != ""; escapes = escapes[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(escapes[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
