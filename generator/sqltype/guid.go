package sqltype

import (
	"errors"
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// guidFamily is uniqueidentifier.
type guidFamily struct{ plain }

func (guidFamily) traits(tsql.Type) traits {
	return traits{group: tsql.GUID, hashGroup: tsql.GUID, hashWidth: shortHash, roundTrips: true}
}

// shortForm checks the whole shape, because CAST ignores what follows the 36th character.
func (guidFamily) shortForm(_ Reading, text tsql.SQL) []branch {
	when := text + " LIKE N'________-____-____-____-____________' AND " + text + " NOT LIKE N'%[^-0-9A-Fa-f]%' AND " +
		text + " NOT LIKE N'%-%-%-%-%-%'"
	return []branch{{when, "CAST(" + text + " AS uniqueidentifier)"}}
}

func (f guidFamily) function(r Reading) *Function {
	bare := f.shortForm(r, "g.[Text]")[0]
	return &Function{
		Steps: []Step{trimStep(), {"g", "Without braces.", []Result{
			{"Text", "CASE WHEN s.[Text] LIKE N'{%}' AND LEN(s.[Text]) = 38 THEN SUBSTRING(s.[Text], 2, 36) ELSE s.[Text] END"},
		}}},
		Value: cases("WHEN "+bare.when, "    THEN "+bare.then),
	}
}

func (guidFamily) expected(Reading) string { return "32 hexadecimal digits in groups of 8-4-4-4-12" }

var guidSpelling = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func (guidFamily) constant(_ tsql.Type, text string) (tsql.SQL, error) {
	if strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		text = text[1 : len(text)-1]
	}
	if !guidSpelling.MatchString(text) {
		return "", errors.New("write hexadecimal digits in groups of 8-4-4-4-12")
	}
	return tsql.F("CAST('%s' AS uniqueidentifier)", strings.ToUpper(text)), nil
}

func (guidFamily) holds(_, _ tsql.Type) bool { return true }
func (guidFamily) needs(tsql.Type) Needs     { return Needs{} }
