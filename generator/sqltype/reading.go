package sqltype

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Reading says how the delivered text of one column becomes a value.
type Reading struct {
	Type               tsql.Type
	Trim               bool
	KeepEmpty          bool // empty text is a value and not NULL: the text columns of a target
	NullValues         []string
	DateFormats        []string // besides ISO 8601
	FirstYear          int      // from which yy counts; 0: DefaultFirstYear
	UsuallyISO         bool     // ISO 8601 is the common spelling, although there are DateFormats
	DecimalSeparator   string   // never empty
	ThousandsSeparator string
	TrailingMinus      bool     // 5- is negative
	Brackets           bool     // (5) is negative
	Symbols            []string // one of them may appear before or after a number
	ImpliedDecimals    int      // a number is divided by ten to this power
	TrueValues         []string // with FalseValues, replaces the default words when either is set
	FalseValues        []string
	Round              bool
	TimeZone           string
	// FromValues says that the text was made from a typed value by TextOf, not written by a person.
	FromValues bool
}

// Validate reports the first setting that the column's type cannot work with. The other methods rely on it.
func (r Reading) Validate() error { return familyOf(r.Type).validate(r) }

// Expected describes the text that converts, for messages and the report.
func (r Reading) Expected() string { return familyOf(r.Type).expected(r) }

// Blanks are trimmed from both ends: blank, tab, no-break space, line feed and carriage return.
const Blanks = " \t\u00a0\n\r"

func binary(text tsql.SQL) tsql.SQL { return text + " COLLATE " + tsql.Binary }

// NotBlank is true for text that has more than blanks.
func NotBlank(text tsql.SQL) tsql.SQL { return trimmed(binary(text)) + " <> N''" }

// Text is delivered text in the two forms in which it is tested.
type Text struct {
	Raw     tsql.SQL // an nvarchar(max) column
	Trimmed tsql.SQL // without outer blanks, under the binary collation
}

// Delivered is the text of a column. The procedure must declare @Blanks, with the template "blanks".
func Delivered(raw tsql.SQL) Text { return Text{raw, "TRIM(@Blanks FROM " + binary(raw) + ")"} }

func list(values []string) tsql.SQL { return tsql.Row(tsql.Each(values, tsql.Literal)...) }

// Given is true where the text is neither blank nor a null marker. Elsewhere it may be unknown, so it must not be negated.
func (r Reading) Given(text Text) tsql.SQL {
	switch nulls := r.nulls(); len(nulls) {
	case 0:
		return text.Raw + " IS NOT NULL"
	case 1:
		return text.Trimmed + " <> " + tsql.Literal(nulls[0])
	default:
		return text.Trimmed + " NOT IN " + list(nulls)
	}
}

// Absent is the opposite of Given.
func (r Reading) Absent(text Text) tsql.SQL {
	if nulls := r.nulls(); len(nulls) > 0 {
		return "(" + text.Raw + " IS NULL OR " + text.Trimmed + " IN " + list(nulls) + ")"
	}
	return text.Raw + " IS NULL"
}

// nulls are the trimmed texts that stand for NULL.
func (r Reading) nulls() []string {
	if r.Type.IsText() && r.KeepEmpty {
		return r.markers()
	}
	return slices.Insert(r.markers(), 0, "")
}

// markers are the null values as they look in trimmed text.
func (r Reading) markers() []string {
	var markers []string
	for _, value := range r.NullValues {
		if value = strings.Trim(value, Blanks); value != "" {
			markers = append(markers, value)
		}
	}
	return markers
}
