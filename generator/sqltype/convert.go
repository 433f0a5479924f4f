package sqltype

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// A column is typed in two steps. The short form casts the common spelling in place, and gives NULL for other text.
// A later statement sends that text to the Function, which has all the rules.

// branch is a WHEN of a short form.
type branch struct{ when, then tsql.SQL }

// ShortInput is the form of the nvarchar(max) column raw that ShortForm reads.
func ShortInput(raw tsql.SQL) tsql.SQL { return binary(raw) }

// ShortForm converts the common spelling. text must be the result of ShortInput. It never raises an error.
func (r Reading) ShortForm(text tsql.SQL) tsql.SQL {
	branches := familyOf(r.Type).shortForm(r, text)
	if len(branches) == 0 {
		return tsql.F("CAST(NULL AS %s)", r.Type)
	}
	if markers := r.convertibleMarkers(); len(markers) > 0 {
		branches = slices.Insert(branches, 0, branch{text + " IN " + list(markers), tsql.Null})
	}
	return caseOf(branches)
}

// Missed is true where the short form may have left a value NULL that the type can take. It is empty if the short form takes all.
func (r Reading) Missed(raw, typed tsql.SQL) tsql.SQL {
	given := r.Given(Delivered(raw))
	hasDigit := binary(raw) + " LIKE N'%[0-9]%'" // every number, date and time has one
	switch {
	case r.cutsLater():
		return tsql.F("%s IS NULL AND DATALENGTH(%s) > %d", typed, raw, r.Type.Length)
	case r.Type.IsText():
		return ""
	case !IsOrdered(r.Type):
		return typed + " IS NULL AND " + given
	case len(r.convertibleMarkers()) > 0:
		return typed + " IS NULL AND " + hasDigit + " AND " + given
	default:
		return typed + " IS NULL AND " + hasDigit
	}
}

// caseOf joins branches. One without a condition stands alone.
func caseOf(branches []branch) tsql.SQL {
	if branches[0].when == "" {
		return branches[0].then
	}
	const shortLine = 120
	lines := tsql.Each(branches, func(b branch) tsql.SQL {
		if len(b.when)+len(b.then) > shortLine {
			return "WHEN " + b.when + "\n    THEN " + b.then
		}
		return "WHEN " + b.when + " THEN " + b.then
	})
	return "CASE " + tsql.Join(lines, "\n    ") + " END"
}

// convertibleMarkers are the null markers that would become a value unless they are tested for, such as 0 or 9999-12-31.
func (r Reading) convertibleMarkers() []string {
	return slices.DeleteFunc(r.markers(), r.neverConverts)
}

// neverConverts is true for a null marker that the short form leaves NULL anyway, so that it needs no test.
func (r Reading) neverConverts(marker string) bool {
	if r.Type.Family() == tsql.Bit {
		return !slices.Contains(slices.Concat(r.words()), strings.ToLower(marker))
	}
	return r.Type.IsText() || IsOrdered(r.Type) && !strings.ContainsAny(marker, "0123456789")
}

// Fault is one way in which a typed value can differ from the delivered text.
type Fault struct {
	Rule    string
	Where   tsql.SQL // selects the bad rows
	Message string
}

// Faults compares a text with its typed value. It does not convert again.
func (r Reading) Faults(text Text, typed tsql.SQL) []Fault {
	if r.Type.IsText() {
		return r.TextFaults(text, typed)
	}
	message := "The value is not a valid " + r.Type.String() + ". Expected " + r.Function().expected + "."
	return []Fault{{"conversion", typed + " IS NULL AND " + r.Given(text), message}}
}
