// Package sqltype knows each SQL Server type: how text becomes a value, how a value becomes text or a hash,
// and which other types can hold it. Each family of types has a file that implements the interface family.
package sqltype

import (
	"errors"
	"fmt"

	"github.com/etlgen/etlgen/generator/tsql"
)

type family interface {
	traits(t tsql.Type) traits

	// validate reports a setting that the type cannot work with.
	validate(r Reading) error
	// shortForm casts the common spelling. It may miss good text, but never takes text that the function reads otherwise.
	shortForm(r Reading, text tsql.SQL) []branch
	// function holds all rules of the conversion. It is nil where the short form misses nothing.
	function(r Reading) *Function
	// expected describes the text that converts. Readings that share a function must share this too.
	expected(r Reading) string
	// constant checks a value from the metadata and spells it as an expression.
	constant(t tsql.Type, text string) (tsql.SQL, error)

	// fromText casts short text in the spelling of toText, or gives NULL.
	fromText(t tsql.Type, text tsql.SQL) tsql.SQL
	// toText spells a value of type t without loss, and the same way in every language.
	toText(t tsql.Type, value tsql.SQL) tsql.SQL
	// unknownToText is toText for a value whose actual type is not known.
	unknownToText(declared tsql.Type, value tsql.SQL) tsql.SQL
	// hashText is the value's part of a hash, as docs/hashes.md defines it.
	hashText(f tsql.Field, isKey bool) tsql.SQL

	// holds reports whether t has room for every value of another type of the same group.
	holds(t, other tsql.Type) bool
	// common is the narrowest type that holds the values of two different types of the family, and hashes them alike.
	common(a, b tsql.Type) (tsql.Type, bool)
	// needs is what a column in the user's table must offer to hold every value of t.
	needs(t tsql.Type) Needs
}

type traits struct {
	group      tsql.Family // ALTER COLUMN converts between the types of one group by itself
	hashGroup  tsql.Family // equal values of one hash group have equal hashes
	hashWidth  int         // the most characters of hashText
	isOrdered  bool        // min and max apply
	roundTrips bool        // a migration may turn its values into text and back
}

// shortHash is the hashWidth of the types that have no length.
const shortHash = 48

var families = map[tsql.Family]family{
	tsql.Characters:     textFamily{},
	tsql.Integer:        exactFamily{},
	tsql.Decimal:        exactFamily{},
	tsql.Float:          floatFamily{},
	tsql.Bit:            bitFamily{},
	tsql.Date:           dateTimeFamily{},
	tsql.Time:           dateTimeFamily{},
	tsql.DateTime:       dateTimeFamily{},
	tsql.DateTimeOffset: dateTimeFamily{},
	tsql.GUID:           guidFamily{},
	tsql.Bytes:          bytesFamily{},
}

func familyOf(t tsql.Type) family {
	f, known := families[t.Family()]
	if !known {
		panic(fmt.Sprintf("sqltype: the type %q has no family", t))
	}
	return f
}

func traitsOf(t tsql.Type) traits {
	if t.Family() == tsql.Variant { // only E1 has it, and nothing converts to it
		return traits{group: tsql.Variant, hashGroup: tsql.Variant}
	}
	return familyOf(t).traits(t)
}

// plain has the default methods. A family embeds it and overrides the rest.
type plain struct{}

func (plain) validate(Reading) error                       { return nil }
func (plain) fromText(t tsql.Type, text tsql.SQL) tsql.SQL { return tryCast(text, t) }
func (plain) toText(_ tsql.Type, value tsql.SQL) tsql.SQL  { return tsql.AsUnicode(value) }

func (plain) unknownToText(_ tsql.Type, value tsql.SQL) tsql.SQL { return ISOText(value) }
func (plain) hashText(f tsql.Field, _ bool) tsql.SQL             { return plainHashText(f.Value) }

func (plain) common(a, _ tsql.Type) (tsql.Type, bool) { return a, false }

// HashAlike reports whether equal values of two types have the same hash. The zero Type, of an invalid declaration, matches any.
func HashAlike(a, b tsql.Type) bool {
	return a.Name == "" || b.Name == "" || familyOf(a) == familyOf(b) && traitsOf(a).hashGroup == traitsOf(b).hashGroup
}

// Common is the narrowest type that holds the values of both, if they hash alike and there is one.
func Common(a, b tsql.Type) (common tsql.Type, exists bool) {
	if isSame := a == b || a.Name == "" || b.Name == ""; isSame || !HashAlike(a, b) {
		return a, isSame
	}
	return familyOf(a).common(a, b)
}

func tryCast(value tsql.SQL, t tsql.Type) tsql.SQL { return tsql.F("TRY_CAST(%s AS %s)", value, t) }

// IsOrdered reports whether min and max apply to the type.
func IsOrdered(t tsql.Type) bool { return traitsOf(t).isOrdered }

// IsNumber reports whether the type is an integer, decimal, money or floating-point type.
func IsNumber(t tsql.Type) bool { return traitsOf(t).group == tsql.Decimal && IsOrdered(t) }

var errRange = errors.New("it is out of range")

// Constant turns a value from the metadata into an expression that compares with a column of type t under any language.
// The spelling is neutral: -1.5, ISO 8601, true or false, a GUID, or hexadecimal digits.
func Constant(t tsql.Type, text string) (tsql.SQL, error) {
	constant, err := familyOf(t).constant(t, text)
	if err != nil {
		return "", fmt.Errorf("%q is not a valid %s: %w", text, t, err)
	}
	return constant, nil
}

// Needs is what a column must offer to hold every value of a type as it is.
type Needs struct {
	ChangedBy string // the types that take some of its values and change them, whatever their size
	UnequalIn string // the types in which a stored value is not equal to the one that was written, so that it cannot find a row
	Scale     int
	Digits    int // before the point
	Length    int
}

// NeedsOf describes a type for a comparison with a column of another.
func NeedsOf(t tsql.Type) Needs { return familyOf(t).needs(t) }
