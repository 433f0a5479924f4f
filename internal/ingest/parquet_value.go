package ingest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/shopspring/decimal"
)

const (
	isoClock    = "15:04:05.999999999"
	isoDateTime = "2006-01-02T" + isoClock
	secondsADay = 24 * 60 * 60
	maxScale    = 1000 // far more decimals than any program writes
)

// logicalType is nil for a column that has only its physical type.
func logicalType(t parquet.Type) format.LogicalTypeValue {
	if annotation := t.LogicalType(); annotation != nil {
		return annotation.Value
	}
	return nil
}

var physicalSQLTypes = map[parquet.Kind]string{
	parquet.Boolean: "bit", parquet.Int32: "int", parquet.Int64: "bigint", parquet.Int96: "datetime2(7)",
	parquet.Float: "real", parquet.Double: "float",
}

var fractionDigits = map[time.Duration]int{time.Millisecond: 3, time.Microsecond: 6, time.Nanosecond: 7}

// parquetConverter chooses how the values of a column become fields, with all of their digits.
// The SQL type is empty where the schema does not determine one.
func parquetConverter(t parquet.Type, element format.SchemaElement) (convert func(parquet.Value) Field, sqlType string) {
	if _, isHalf := element.LogicalType.Value.(*format.Float16Type); isHalf {
		return parquetHalf, "real"
	}
	switch logical := logicalType(t).(type) {
	case *format.DecimalType:
		if 0 <= logical.Scale && logical.Scale <= logical.Precision && 0 < logical.Precision && logical.Precision <= 38 {
			sqlType = fmt.Sprintf("decimal(%d,%d)", logical.Precision, logical.Scale)
		}
		return func(v parquet.Value) Field { return parquetDecimal(v, logical.Scale) }, sqlType
	case *format.DateType:
		return func(v parquet.Value) Field {
			return Field{Text: time.Unix(wholeNumber(v)*secondsADay, 0).UTC().Format(time.DateOnly), Kind: DateTime}
		}, "date"
	case *format.TimeType:
		return parquetTime(logical.Unit, isoClock, "time")
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return parquetTime(logical.Unit, time.RFC3339Nano, "datetimeoffset")
		}
		return parquetTime(logical.Unit, isoDateTime, "datetime2")
	case *format.IntType:
		if !logical.IsSigned && logical.BitWidth >= 32 {
			return parquetUnsigned, "decimal(20,0)"
		}
	case *format.StringType, *format.EnumType, *format.JsonType:
		return parquetText, ""
	case *format.UUIDType:
		return func(v parquet.Value) Field {
			b := v.ByteArray()
			return Field{Text: fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])}
		}, ""
	case nil:
	default:
		return unreadable("#" + t.String()), physicalSQLTypes[t.Kind()]
	}
	return parquetPlain, physicalSQLTypes[t.Kind()]
}

func unreadable(text string) func(parquet.Value) Field {
	return func(parquet.Value) Field { return Field{Text: text, Kind: Unreadable} }
}

func wholeNumber(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func parquetTime(unit format.TimeUnit, layout, typeName string) (convert func(parquet.Value) Field, sqlType string) {
	tick, perSecond := int64(unit.Value.Duration()), int64(time.Second/unit.Value.Duration())
	return func(v parquet.Value) Field {
		return Field{Text: time.Unix(wholeNumber(v)/perSecond, wholeNumber(v)%perSecond*tick).UTC().Format(layout), Kind: DateTime}
	}, fmt.Sprintf("%s(%d)", typeName, fractionDigits[unit.Value.Duration()])
}

func parquetDecimal(v parquet.Value, scale int32) Field {
	if scale < 0 || scale > maxScale {
		return Field{Text: "#DECIMAL", Kind: Unreadable}
	}
	unscaled := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(wholeNumber(v))
	} else if b := v.ByteArray(); len(b) > 0 {
		// The bytes are a two's complement, with the most significant first.
		if unscaled.SetBytes(b); b[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	return Field{Text: decimal.NewFromBigInt(unscaled, -scale).StringFixed(scale), Kind: Number}
}

func parquetUnsigned(v parquet.Value) Field {
	if v.Kind() == parquet.Int32 {
		return Field{Text: strconv.FormatUint(uint64(v.Uint32()), 10), Kind: Number}
	}
	return Field{Text: strconv.FormatUint(v.Uint64(), 10), Kind: Number}
}

func parquetText(v parquet.Value) Field {
	if !utf8.Valid(v.ByteArray()) {
		return Field{Text: hexadecimal(v.ByteArray()), Kind: Unreadable}
	}
	return Field{Text: string(v.ByteArray())}
}

func hexadecimal(bytes []byte) string { return fmt.Sprintf("0x%X", bytes) }

// parquetPlain converts a value that has nothing but its physical type.
func parquetPlain(v parquet.Value) Field {
	switch v.Kind() {
	case parquet.Boolean:
		return Field{Text: strconv.FormatBool(v.Boolean()), Kind: Boolean}
	case parquet.Int32, parquet.Int64:
		return Field{Text: strconv.FormatInt(wholeNumber(v), 10), Kind: Number}
	case parquet.Float:
		return floatField(float64(v.Float()), 32)
	case parquet.Double:
		return floatField(v.Double(), 64)
	case parquet.Int96:
		// Spark and Hive write a timestamp as the nanoseconds of its day, followed by the Julian day.
		const julianEpoch = 2440588
		words := v.Int96()
		at := time.Unix((int64(words[2])-julianEpoch)*secondsADay, int64(words[1])<<32|int64(words[0]))
		return Field{Text: at.UTC().Format(isoDateTime), Kind: DateTime}
	}
	if len(v.ByteArray()) == 0 {
		return Field{}
	}
	// Older programs do not mark their strings.
	field := Field{Text: hexadecimal(v.ByteArray()), Kind: Bytes}
	if utf8.Valid(v.ByteArray()) {
		field.Shown = string(v.ByteArray())
	}
	return field
}

// parquetHalf converts a float16: a sign, five bits of exponent and ten of fraction.
func parquetHalf(v parquet.Value) Field {
	bits := int(binary.LittleEndian.Uint16(v.ByteArray()))
	exponent, fraction := bits>>10&31, bits&1023
	value := math.Ldexp(float64(min(exponent, 1)<<10+fraction), max(exponent, 1)-25)
	if exponent == 31 { // infinity or NaN
		value = float64(math.Float32frombits(0x7F800000 | uint32(fraction)))
	}
	return floatField(math.Copysign(value, float64(-(bits>>15))), 32)
}

// floatField writes the fewest digits that give the same value back.
func floatField(value float64, bits int) Field {
	notation := byte('f')
	if size := math.Abs(value); value != 0 && size < 1e-38 || size >= 1e38 {
		notation = 'e'
	}
	field := Field{Text: strconv.FormatFloat(value, notation, -1, bits), Kind: Number}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		field.Kind = Failed
	}
	return field
}
