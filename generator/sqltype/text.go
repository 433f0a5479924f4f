package sqltype

import (
	"errors"
	"fmt"
	"math"

	"github.com/etlgen/etlgen/generator/tsql"
)

// textFamily is char, varchar, nchar and nvarchar.
type textFamily struct{ plain }

func (textFamily) traits(t tsql.Type) traits {
	return traits{group: tsql.Characters, hashGroup: tsql.Characters, hashWidth: t.Length + 12, roundTrips: true}
}

// shortForm takes Unicode text that fits as it was delivered, and any other text.
func (textFamily) shortForm(r Reading, text tsql.SQL) []branch {
	if !r.cutsLater() {
		return []branch{r.wholeText(text)}
	}
	// The cast comes before the trimming, which is slower on nvarchar(max).
	b := r.textBranch(text, tsql.F("CAST(%s AS %s)", text, r.Type))
	fits := tsql.F("DATALENGTH(%s) <= %d * DATALENGTH(N'x')", text, r.Type.Length)
	if b.when != "" {
		fits += " AND " + b.when
	}
	return []branch{{fits, b.then}}
}

// cutsLater is true for the types whose short form leaves text that is too long to WholeText.
func (r Reading) cutsLater() bool {
	return r.Type.IsText() && r.Type.Unicode() && r.Type.Length != tsql.Max
}

// WholeText types any text for a text column. One that is too long is cut, and TextFaults finds it.
func (r Reading) WholeText(text tsql.SQL) tsql.SQL { return caseOf([]branch{r.wholeText(text)}) }

func (r Reading) wholeText(text tsql.SQL) branch {
	b := r.textBranch(text, text)
	return branch{b.when, textFamily{}.fromText(r.Type, b.then)}
}

// textBranch trims a value, unless its text stands for NULL.
func (r Reading) textBranch(text, value tsql.SQL) branch {
	if r.Trim {
		value = "TRIM(@Blanks FROM " + value + ")"
	}
	switch nulls := r.nulls(); {
	case len(nulls) == 0:
		return branch{then: value}
	case len(nulls) == 1 && r.Trim:
		return branch{then: "NULLIF(" + value + ", " + tsql.Literal(nulls[0]) + ")"}
	default:
		return branch{r.Given(Text{Trimmed: "TRIM(@Blanks FROM " + text + ")"}), value}
	}
}

func (textFamily) function(Reading) *Function { return nil }
func (textFamily) expected(Reading) string    { return "" }

func (textFamily) fromText(t tsql.Type, text tsql.SQL) tsql.SQL {
	if t.Unicode() && t.Length != tsql.Max {
		// CAST would be enough on SQL Server. On Babelfish it raises an error where it has to cut text with a surrogate pair.
		return tryCast(tsql.F("LEFT(%s, %d)", text, t.Length), t)
	}
	// The collation picks the code page of a varchar.
	return tsql.F("CAST(%s COLLATE DATABASE_DEFAULT AS %s)", text, t)
}

// TextFaults are the faults that leave a changed value behind instead of NULL. Only text has them.
func (r Reading) TextFaults(text Text, typed tsql.SQL) []Fault {
	t, kept := r.Type, text.Trimmed
	if !t.IsText() {
		return nil
	}
	if !r.Trim {
		kept = binary(text.Raw)
	}
	var faults []Fault
	if t.Length != tsql.Max {
		measured := kept
		if t.Padded() && !r.Trim {
			measured = "RTRIM(" + kept + ")"
		}
		// The first test is enough for nearly every row. LEN alone would not count blanks at the end.
		where := tsql.F("DATALENGTH(%s) > %d AND LEN(%s + N'.') > %d", text.Raw, t.Length, measured, t.Length+1)
		if t.Unicode() {
			where = tsql.F("DATALENGTH(%s) > %d AND DATALENGTH(%s) > ISNULL(DATALENGTH(%s), 0)", text.Raw, t.Length, measured, typed)
		}
		if len(r.nulls()) > 0 {
			where += " AND " + r.Given(text)
		}
		faults = append(faults, Fault{"length", where, fmt.Sprintf("The text is too long for %s.", t)})
		kept = tsql.F("LEFT(%s, %d)", kept, t.Length)
	}
	if !t.Unicode() {
		where := binary(text.Raw) + " LIKE N'%[^ -~]%' AND " + binary(tsql.AsUnicode(typed)) + " <> " + kept
		message := fmt.Sprintf("The text has a character that %s cannot hold. Declare it as n%s.", t, t.Name)
		faults = append(faults, Fault{"characters", where, message})
	}
	return faults
}

// Comparable is a value as the rules see it: text in Unicode and without padding.
func Comparable(value tsql.SQL, t tsql.Type) tsql.SQL {
	if t.IsText() && !t.Unicode() {
		value = tsql.AsUnicode(value)
	}
	return unpadded(value, t)
}

func unpadded(value tsql.SQL, t tsql.Type) tsql.SQL {
	if t.IsText() && t.Padded() {
		return "RTRIM(" + value + ")"
	}
	return value
}

func (textFamily) constant(t tsql.Type, text string) (tsql.SQL, error) {
	if tsql.Length(text) > capacity(t) {
		return "", errors.New("it is too long")
	}
	return tsql.Literal(text), nil
}

func (textFamily) hashText(f tsql.Field, isKey bool) tsql.SQL {
	v, t := unpadded(f.Value, f.Type), f.Type
	switch {
	case t.Length > 3000 || t.Length == tsql.Max && !t.Unicode():
		v = tsql.AsUnicode(v)
	case !t.Unicode():
		v = tsql.F("CAST(%s AS nvarchar(%d))", v, t.Length)
	}
	length := "CAST(DATALENGTH(" + v + ") AS nvarchar(10))"
	if isKey && !f.CaseSensitive {
		v = tsql.Fold(v)
	} else if isKey {
		v = binary(v) // the same collation as the folded parts of the key
	}
	return length + " + N':' + " + v + " + N';'"
}

func (textFamily) holds(t, other tsql.Type) bool {
	return capacity(t) >= capacity(other) && (t.Unicode() || !other.Unicode()) && (other.Padded() || !t.Padded())
}

func (textFamily) common(a, b tsql.Type) (tsql.Type, bool) {
	if a.Unicode() || b.Unicode() {
		return longerOf("nvarchar", a, b), true
	}
	return longerOf("varchar", a, b), true
}

// longerOf is the named type with room for the length of either.
func longerOf(name string, a, b tsql.Type) tsql.Type {
	t := tsql.Type{Name: name, Length: max(a.Length, b.Length)}
	if a.Length == tsql.Max || b.Length == tsql.Max || t.Size() > 8000 {
		t.Length = tsql.Max
	}
	return t
}

func (textFamily) unknownToText(_ tsql.Type, value tsql.SQL) tsql.SQL {
	return cases(whenFloat(value), "ELSE "+ISOText(value))
}

func (textFamily) needs(t tsql.Type) Needs {
	n := Needs{Length: capacity(t), ChangedBy: "bit real float decimal numeric money smallmoney date time datetime smalldatetime datetime2"}
	if t.Unicode() {
		n.ChangedBy += " char varchar text"
	}
	return n
}

// capacity is the length of a text or binary type.
func capacity(t tsql.Type) int {
	if t.Length == tsql.Max {
		return math.MaxInt32
	}
	return t.Length
}
