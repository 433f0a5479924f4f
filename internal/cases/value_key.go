package cases

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
)

// key normalizes a cell, so that equal values compare equal however they are written.
func (c column) key(cell string) (string, error) {
	switch text := strings.ToUpper(strings.TrimSpace(cell)); {
	case c.isText() && text == `\` && cell[0] == '\\':
		return c.unpadded(cell[1:]), nil
	case c.isText():
		return c.unpadded(strings.ReplaceAll(cell, "\r\n", "\n")), nil
	case text == "" || text == null:
		return null, nil
	case c.is("BIT"):
		if value, known := sqltype.DefaultTruth(strings.ToLower(text)); known {
			return strconv.FormatBool(value), nil
		}
		return "", fmt.Errorf("%q is neither 0 nor 1", cell)
	case c.isNumber():
		return c.numberKey(text)
	case c.isTime():
		return c.timeKey(text)
	default:
		return text, nil
	}
}

func (c column) numberKey(text string) (string, error) {
	if !plainNumber.MatchString(text) {
		return "", fmt.Errorf("%q is not a number; write it as -1234.5", text)
	}
	if bits, isFloat := map[string]int{"REAL": 32, "FLOAT": 64}[c.typeName]; isFloat {
		value, err := strconv.ParseFloat(text, bits)
		return strconv.FormatFloat(value, 'g', -1, bits), err
	}
	value, _ := new(big.Rat).SetString(text)
	return value.RatString(), nil
}

func (c column) timeKey(text string) (string, error) {
	iso := text
	if c.is("TIME") {
		iso = "2000-01-01T" + text
	}
	if at, err := model.ParseTime(iso); err == nil {
		return at.Time.Format(time.RFC3339Nano), nil
	}
	example := time.Date(2024, 2, 18, 6, 30, 0, 0, time.UTC).Format(timeLayouts[c.typeName])
	return "", fmt.Errorf("%q is not a valid %s; write it as %s", text, strings.ToLower(c.typeName), example)
}
