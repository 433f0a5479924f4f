package sqltype

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Constant turns a value from the metadata into an expression that compares with a column of type t under any language.
// The spelling is neutral: -1.5, ISO 8601, true or false, a GUID, or hexadecimal digits.
func Constant(t tsql.Type, text string) (tsql.SQL, error) {
	constant, err := constant(t, text)
	if err != nil {
		return "", fmt.Errorf("%q is no %s: %w", text, t, err)
	}
	return constant, nil
}

var (
	exactSpelling = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	guidSpelling  = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	bytesSpelling = regexp.MustCompile(`^(?:0[xX])?((?:[[:xdigit:]]{2})*)$`)

	errRange  = errors.New("it is out of range")
	errNumber = errors.New("write a number such as -1.5")
)

func constant(t tsql.Type, text string) (tsql.SQL, error) {
	switch t.Family() {
	case tsql.Characters:
		if t.Length != tsql.Max && tsql.Length(text) > t.Length {
			return "", errors.New("it is too long")
		}
		return tsql.Text(text).SQL(), nil
	case tsql.Integer, tsql.Decimal:
		return exactConstant(t, text)
	case tsql.Float:
		return floatConstant(t, text)
	case tsql.Bit:
		if i := slices.Index([]string{"0", "1", "false", "true"}, strings.ToLower(text)); i >= 0 {
			return tsql.F("%d", i%2), nil
		}
		return "", errors.New("write true or false")
	case tsql.GUID:
		if strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
			text = text[1 : len(text)-1]
		}
		if !guidSpelling.MatchString(text) {
			return "", errors.New("write hexadecimal digits in groups of 8-4-4-4-12")
		}
		return tsql.F("CAST('%s' AS uniqueidentifier)", strings.ToUpper(text)), nil
	case tsql.Bytes:
		match := bytesSpelling.FindStringSubmatch(text)
		if match == nil || t.Length != tsql.Max && len(match[1]) > 2*t.Length {
			return "", errors.New("write pairs of hexadecimal digits that fit its length, such as 0x01AB")
		}
		return tsql.SQL("0x" + strings.ToUpper(match[1])), nil
	default:
		return momentConstant(t, text)
	}
}

func exactConstant(t tsql.Type, text string) (tsql.SQL, error) {
	number, err := decimal.NewFromString(text)
	if err != nil || !exactSpelling.MatchString(text) {
		return "", errNumber
	}
	units := number.Shift(int32(t.Scale))
	if !units.IsInteger() {
		return "", fmt.Errorf("it has more than %d decimals", t.Scale)
	}
	fits := units.Abs().LessThan(decimal.New(1, int32(t.Precision)))
	if n := units.BigInt(); t.Name == "tinyint" {
		fits = n.Sign() >= 0 && n.BitLen() <= 8
	} else if t.Name != "decimal" && t.Name != "numeric" {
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

func floatConstant(t tsql.Type, text string) (tsql.SQL, error) {
	if !exactSpelling.MatchString(text) {
		return "", errNumber
	}
	bits := 8 * t.Size()
	number, err := strconv.ParseFloat(text, bits)
	smallest := map[int]float64{32: 0x1p-126, 64: 0x1p-1022}[bits]
	if err != nil || math.Abs(number) < smallest && !decimal.RequireFromString(text).IsZero() {
		return "", errRange
	}
	// The cast makes 0.1 equal the real that a delivered 0.1 becomes.
	return tsql.F("CAST(%s AS %s)", strconv.FormatFloat(number, 'e', -1, bits), t), nil
}

func momentConstant(t tsql.Type, text string) (tsql.SQL, error) {
	const day, clock = time.DateOnly, "15:04:05.9999999"
	layouts := []string{day + "T15:04:05", day + "T15:04", day}
	switch t.Family() {
	case tsql.Time:
		layouts = []string{time.TimeOnly, "15:04"}
	case tsql.DateTimeOffset:
		layouts = []string{time.RFC3339, day + "T15:04Z07:00"}
	}
	for _, layout := range layouts {
		moment, err := time.Parse(layout, strings.Replace(text, " ", "T", 1))
		if err != nil {
			continue
		}
		if err := checkMoment(t, moment); err != nil {
			return "", err
		}
		switch _, offset := moment.Zone(); t.Family() {
		case tsql.Date:
			return tsql.F("CAST('%s' AS date)", moment.Format(day)), nil
		case tsql.Time:
			return tsql.F("CAST('%s' AS %s)", moment.Format(clock), t), nil
		case tsql.DateTimeOffset:
			return tsql.F("TODATETIMEOFFSET(CAST('%s' AS datetime2(%d)), %d)", moment.Format(day+"T"+clock), t.Scale, offset/60), nil
		default:
			return tsql.F("CAST('%s' AS %s)", moment.Format(day+"T"+clock), t), nil
		}
	}
	example := map[tsql.Family]string{tsql.Date: "2024-02-18", tsql.Time: "10:30:00", tsql.DateTime: "2024-02-18T10:30:00", tsql.DateTimeOffset: "2024-02-18T10:30:00+01:00"}
	return "", errors.New("write ISO 8601, such as " + example[t.Family()])
}

func checkMoment(t tsql.Type, moment time.Time) error {
	first, last, unit := "0001-01-01", "9999-12-31", time.Duration(math.Pow10(9-t.Scale))
	switch t.Name {
	case "date":
		unit = 24 * time.Hour
	case "datetime":
		first = "1753-01-01"
	case "smalldatetime":
		first, last, unit = "1900-01-01", "2079-06-06", time.Minute
	}
	if !moment.Truncate(unit).Equal(moment) || t.Name == "datetime" && !slices.Contains([]int{0, 3, 7}, moment.Nanosecond()/1e6%10) {
		return errors.New("it is finer than the type stores")
	}
	_, offset := moment.Zone()
	day, utcYear := moment.Format(time.DateOnly), moment.UTC().Year()
	if t.Family() != tsql.Time && (day < first || day > last || utcYear < 1 || utcYear > 9999 || max(offset, -offset) > 14*3600) {
		return errRange
	}
	return nil
}
