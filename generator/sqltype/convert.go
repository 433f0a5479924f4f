package sqltype

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Conversion types one column in a statement of the form SELECT <Value> FROM <input> <Apply>.
type Conversion struct {
	Apply tsql.SQL
	Value tsql.SQL // NULL where the text does not convert; text that is too long is cut
}

// A column is typed in two tiers. Text in the commonest spelling is recognised by a shortcut and cast in place.
// All other text goes to a function that knows every rule. A shortcut may miss good text, but it never takes
// text that the function would refuse or read differently.
type plan struct {
	shortcuts []shortcut
	function  schema.Module
}

// shortcut reads t: the delivered text under the binary collation, or NULL where it is long.
type shortcut struct{ when, then tsql.SQL }

// The lines of a conversion's CASE.
const when, end = "\n        WHEN ", "\n    END"

// Convert types the nvarchar(max) column raw. No text makes it raise an error.
func (r Reading) Convert(raw tsql.SQL, alias tsql.Ident) Conversion {
	var value, input tsql.SQL
	if r.Type.Family() == tsql.Characters {
		value, input = r.characters(), raw
	} else {
		value, input = r.tiers(raw), "CASE WHEN DATALENGTH("+raw+") <= 80 THEN CAST("+raw+" AS nvarchar(80)) END"
	}
	name := tsql.SQL(alias.String())
	return Conversion{
		Apply: "CROSS APPLY (\n    SELECT " + value + " AS [Value]\n    FROM (SELECT " + binary(input) + " AS t) AS delivered\n) AS " + name,
		Value: name + ".[Value]",
	}
}

func (r Reading) characters() tsql.SQL {
	var clean []tsql.SQL // says that t needs no change
	text, t := r.text("t"), r.Type
	if text != "t" {
		clean = append(clean, "t >= N'!'", "t NOT LIKE N'%[^!-~]'", "t NOT LIKE N'%' + NCHAR(160) + N'%'")
	}
	if markers := r.markers(); len(markers) > 0 {
		clean = append(clean, "t NOT IN "+list(markers))
	}
	if t.Unicode() && t.Length != tsql.Max {
		// Babelfish stores UTF-8, and raises an error where CAST would have to cut text with a surrogate pair.
		clean = append(clean, tsql.F("DATALENGTH(t) <= %d * DATALENGTH(N'x')", t.Length))
		text = tsql.F("TRY_CAST(SUBSTRING(%s, 1, %d) AS %s)", text, t.Length, t)
	}
	if len(clean) > 0 {
		present := tsql.SQL("t <> N''")
		if r.KeepEmpty {
			present = "t IS NOT NULL"
		}
		text = "CASE" + when + tsql.Join(clean, " AND ") + " THEN t" + when + present + " THEN " + text + end
	}
	// The collation picks the code page of a cast to varchar.
	return tsql.F("CAST(%s COLLATE DATABASE_DEFAULT AS %s)", text, t)
}

func (r Reading) tiers(raw tsql.SQL) tsql.SQL {
	p, markers := r.plan(), r.markers()
	value, argument := tsql.SQL("CASE"), raw
	if len(markers) > 0 {
		value += when + "t IN " + list(markers) + " THEN NULL"
	}
	if slices.ContainsFunc(markers, r.mayConvert) {
		argument = r.Text(raw)
	}
	for _, s := range p.shortcuts {
		value += when + s.when + " THEN " + s.then
	}
	return value + when + "DATALENGTH(" + raw + ") > 0 THEN (SELECT [Value] FROM " + tsql.SQL(p.function.Name.String()) + "(" + argument + "))" + end
}

// mayConvert is false for a null marker of which the function makes NULL anyway.
func (r Reading) mayConvert(marker string) bool {
	family := r.Type.Family()
	return family == tsql.Bit || family == tsql.Bytes || family == tsql.GUID || strings.ContainsAny(marker, "0123456789")
}

// Functions are the inline table functions that Convert calls. Equal names mean equal definitions.
func (r Reading) Functions() []schema.Module {
	if r.Type.Family() == tsql.Characters {
		return nil
	}
	return []schema.Module{r.plan().function}
}

var plans sync.Map

func (r Reading) plan() *plan {
	key := strings.Join([]string{
		r.Type.String(), r.DecimalSeparator, r.ThousandsSeparator, r.TimeZone, fmt.Sprint(r.Round, r.FromValues),
		strings.Join(r.DateFormats, "\x01"), strings.Join(r.TrueValues, "\x01"), strings.Join(r.FalseValues, "\x01"),
	}, "\x00")
	if known, ok := plans.Load(key); ok {
		return known.(*plan)
	}
	var f function
	p := new(plan)
	switch r.Type.Family() {
	case tsql.Integer, tsql.Decimal, tsql.Float:
		p.shortcuts, f = r.numberShortcuts(), r.numberFunction()
	case tsql.Bit:
		p.shortcuts, f = r.bitShortcuts(), r.bitFunction()
	case tsql.GUID:
		p.shortcuts, f = []shortcut{guid("t")}, guidFunction()
	case tsql.Bytes:
		f = r.bytesFunction()
	default:
		p.shortcuts, f = r.momentShortcuts(), r.momentFunction()
	}
	p.function = f.module(r)
	plans.Store(key, p)
	return p
}
