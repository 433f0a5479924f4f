// Package sqltype turns the way a column is written into the T-SQL that types it.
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
	DecimalSeparator   string   // never empty
	ThousandsSeparator string
	TrueValues         []string // with FalseValues, replaces the default words when either is set
	FalseValues        []string
	Round              bool
	TimeZone           string
	// FromValues says that the text was made from a typed value by TextOf, not written by a person.
	FromValues bool
}

// blanks are trimmed from both ends: blank, tab, no-break space, line feed and carriage return.
const blanks = " \t\u00a0\n\r"

func binary(text tsql.SQL) tsql.SQL { return text + " COLLATE " + tsql.Binary }

// trimmed takes text that is under the binary collation.
func trimmed(text tsql.SQL) tsql.SQL {
	return "TRIM(N' ' + NCHAR(9) + NCHAR(160) + NCHAR(10) + NCHAR(13) FROM " + text + ")"
}

func list(values []string) tsql.SQL {
	literals := make([]tsql.SQL, len(values))
	for i, value := range values {
		literals[i] = tsql.Text(value).SQL()
	}
	return "(" + tsql.Join(literals, ", ") + ")"
}

// Text is the delivered text without its outer blanks, or NULL where it is blank or a null marker.
// Raw is an nvarchar(max) column. The result has the binary collation.
func (r Reading) Text(raw tsql.SQL) tsql.SQL { return r.text(binary(raw)) }

// Given is true where Text is not NULL. Elsewhere it is false or unknown, so it must not be negated.
func (r Reading) Given(raw tsql.SQL) tsql.SQL {
	if nulls := r.nulls(); len(nulls) > 0 {
		return trimmed(binary(raw)) + " NOT IN " + list(nulls)
	}
	return raw + " IS NOT NULL"
}

// Absent is true where Text is NULL.
func (r Reading) Absent(raw tsql.SQL) tsql.SQL {
	if nulls := r.nulls(); len(nulls) > 0 {
		return "(" + raw + " IS NULL OR " + trimmed(binary(raw)) + " IN " + list(nulls) + ")"
	}
	return raw + " IS NULL"
}

// nulls are the trimmed texts that stand for NULL.
func (r Reading) nulls() []string {
	if r.Type.Family() == tsql.Characters && r.KeepEmpty {
		return r.markers()
	}
	return slices.Insert(r.markers(), 0, "")
}

func (r Reading) text(t tsql.SQL) tsql.SQL {
	value, nulls := trimmed(t), r.nulls()
	if r.Type.Family() == tsql.Characters && !r.Trim {
		value = t
	}
	switch {
	case len(nulls) == 0:
		return value
	case len(nulls) == 1 && value != t:
		return tsql.F("NULLIF(%s, %s)", value, tsql.Text(nulls[0]))
	default:
		return "CASE WHEN " + trimmed(t) + " NOT IN " + list(nulls) + " THEN " + value + " END"
	}
}

// markers are the null values as they look in trimmed text.
func (r Reading) markers() []string {
	var markers []string
	for _, value := range r.NullValues {
		if value = strings.Trim(value, blanks); value != "" {
			markers = append(markers, value)
		}
	}
	return markers
}
