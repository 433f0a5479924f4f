package tsql

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Family groups the types whose values convert and hash alike.
type Family int

// The families.
const (
	Characters Family = iota + 1
	Integer
	Decimal // decimal, numeric, money, smallmoney
	Float
	Bit
	Date
	Time
	DateTime // datetime, smalldatetime, datetime2
	DateTimeOffset
	GUID
	Bytes
	Variant
)

// Max is the Length of a (max) type.
const Max = -1

// Type is a SQL Server column type.
type Type struct {
	Name      string
	Length    int // of text and binary types
	Precision int // decimal digits of exact numbers
	Scale     int // digits after the point of exact numbers and of seconds
}

// arguments says what may follow a type's name in brackets.
type arguments int

const (
	none arguments = iota
	fixedLength
	varyingLength
	precisionScale
	fraction
)

type typeInfo struct {
	family           Family
	arguments        arguments
	bytes            int // per value, or per unit of length
	precision, scale int
	internal         bool // etlgen uses it; metadata may not
}

var types = map[string]typeInfo{
	"char":             {family: Characters, arguments: fixedLength, bytes: 1},
	"nchar":            {family: Characters, arguments: fixedLength, bytes: 2},
	"varchar":          {family: Characters, arguments: varyingLength, bytes: 1},
	"nvarchar":         {family: Characters, arguments: varyingLength, bytes: 2},
	"tinyint":          {family: Integer, bytes: 1, precision: 3},
	"smallint":         {family: Integer, bytes: 2, precision: 5},
	"int":              {family: Integer, bytes: 4, precision: 10},
	"bigint":           {family: Integer, bytes: 8, precision: 19},
	"decimal":          {family: Decimal, arguments: precisionScale},
	"numeric":          {family: Decimal, arguments: precisionScale},
	"money":            {family: Decimal, bytes: 8, precision: 19, scale: 4},
	"smallmoney":       {family: Decimal, bytes: 4, precision: 10, scale: 4},
	"float":            {family: Float, bytes: 8},
	"real":             {family: Float, bytes: 4},
	"bit":              {family: Bit, bytes: 1},
	"date":             {family: Date, bytes: 3},
	"time":             {family: Time, arguments: fraction, bytes: 5, scale: 7},
	"datetime":         {family: DateTime, bytes: 8, scale: 3},
	"smalldatetime":    {family: DateTime, bytes: 4},
	"datetime2":        {family: DateTime, arguments: fraction, bytes: 8, scale: 7},
	"datetimeoffset":   {family: DateTimeOffset, arguments: fraction, bytes: 10, scale: 7},
	"uniqueidentifier": {family: GUID, bytes: 16},
	"varbinary":        {family: Bytes, arguments: varyingLength, bytes: 1},
	"binary":           {family: Bytes, arguments: fixedLength, bytes: 1, internal: true},
	"sql_variant":      {family: Variant, bytes: 8016, internal: true},
}

// TypeNames lists the types that metadata may declare.
func TypeNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(types)), func(name string) bool { return types[name].internal })
}

// UnknownTypeError reports a name that is not a type.
type UnknownTypeError struct{ Name string }

func (e UnknownTypeError) Error() string { return fmt.Sprintf("unknown type %q", e.Name) }

// ParseType reads a declaration from metadata, such as "decimal(12, 2)".
func ParseType(declaration string) (Type, error) {
	t, err := parseType(declaration)
	if types[t.Name].internal {
		return Type{}, UnknownTypeError{t.Name}
	}
	return t, err
}

// MustType reads a declaration that is written in etlgen's own code.
func MustType(declaration string) Type {
	t, err := parseType(declaration)
	if err != nil {
		panic(err)
	}
	return t
}

func parseType(declaration string) (Type, error) {
	name, rest, bracketed := strings.Cut(strings.ToLower(declaration), "(")
	name = strings.TrimSpace(name)
	info, known := types[name]
	if !known {
		return Type{}, UnknownTypeError{name}
	}
	var args []string
	if bracketed {
		inner, closed := strings.CutSuffix(strings.TrimSpace(rest), ")")
		if !closed {
			return Type{}, fmt.Errorf("type %q is missing its closing bracket", declaration)
		}
		args = strings.Split(inner, ",")
	}
	t := Type{Name: name, Precision: info.precision, Scale: info.scale}
	return t, t.setArguments(info, args)
}

func (t *Type) setArguments(info typeInfo, args []string) error {
	within := func(i, low, high int, into *int) bool {
		n, err := strconv.Atoi(strings.TrimSpace(args[i]))
		*into = n
		return err == nil && low <= n && n <= high
	}
	switch info.arguments {
	case fixedLength, varyingLength:
		if len(args) == 1 && info.arguments == varyingLength && strings.TrimSpace(args[0]) == "max" {
			t.Length = Max
		} else if limit := 8000 / info.bytes; len(args) != 1 || !within(0, 1, limit, &t.Length) {
			return fmt.Errorf("%s needs a length from 1 to %d, as in %s(50)", t.Name, limit, t.Name)
		}
	case precisionScale:
		if len(args) == 0 || len(args) > 2 || !within(0, 1, 38, &t.Precision) || len(args) == 2 && !within(1, 0, t.Precision, &t.Scale) {
			return fmt.Errorf("%s needs a precision from 1 to 38 and a scale no larger than that, as in %s(12,2)", t.Name, t.Name)
		}
	case fraction:
		if len(args) > 1 || len(args) == 1 && !within(0, 0, 7, &t.Scale) {
			return fmt.Errorf("%s takes a precision from 0 to 7, as in %s(3)", t.Name, t.Name)
		}
	case none:
		if len(args) > 0 {
			return fmt.Errorf("%s takes no length or precision", t.Name)
		}
	}
	return nil
}

func (t Type) String() string {
	switch types[t.Name].arguments {
	case fixedLength, varyingLength:
		if t.Length == Max {
			return t.Name + "(max)"
		}
		return t.Name + "(" + strconv.Itoa(t.Length) + ")"
	case precisionScale:
		return t.Name + "(" + strconv.Itoa(t.Precision) + "," + strconv.Itoa(t.Scale) + ")"
	case fraction:
		return t.Name + "(" + strconv.Itoa(t.Scale) + ")"
	default:
		return t.Name
	}
}

// MarshalText writes the declaration.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (t *Type) UnmarshalText(text []byte) (err error) {
	*t, err = parseType(string(text))
	return err
}

// Family is the type's family.
func (t Type) Family() Family { return types[t.Name].family }

// IsText reports whether t is char, varchar, nchar or nvarchar.
func (t Type) IsText() bool { return t.Family() == Characters }

// HasDate reports whether the values are dates, with or without a time of day.
func (t Type) HasDate() bool {
	return slices.Contains([]Family{Date, DateTime, DateTimeOffset}, t.Family())
}

// Unicode reports whether t is nchar or nvarchar.
func (t Type) Unicode() bool { return t.IsText() && types[t.Name].bytes == 2 }

// Padded reports whether values are filled up to the type's length.
func (t Type) Padded() bool { return types[t.Name].arguments == fixedLength }

// Varying reports whether a value takes only the room it needs.
func (t Type) Varying() bool {
	return types[t.Name].arguments == varyingLength || t.Family() == Variant
}

// Size is the most bytes a value takes, or Max.
func (t Type) Size() int {
	info := types[t.Name]
	switch {
	case t.Length == Max:
		return Max
	case t.Length > 0:
		return t.Length * info.bytes
	case info.arguments == precisionScale:
		step, _ := slices.BinarySearch([]int{9, 19, 28}, t.Precision)
		return 5 + 4*step
	default:
		return info.bytes
	}
}
