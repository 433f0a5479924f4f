package sqltype

import (
	"fmt"
	"maps"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// layout is a format with one width chosen for each field, so that a LIKE pattern finds it and positions read it.
type layout struct {
	pattern string
	length  int
	spans   map[rune]span
}

// span is the position of a field. Positions count from 1.
type span struct{ from, width int }

// spelling is one way to write a token.
type spelling struct {
	pattern string
	width   int
}

const digit = "[0-9]"

// monthNames holds, by their length, the English and German names, each before its number.
var monthNames = map[int]string{
	3: "jan01feb02mar03mär03mrz03apr04may05mai05jun06jul07aug08sep09oct10okt10nov11dec12dez12",
	4: "märz03june06juni06july07juli07",
	5: "march03april04",
	6: "januar01jänner01august08",
	7: "january01februar02october10oktober10",
	8: "february02november11december12dezember12",
	9: "september09",
}

// layouts lists the ways to write the format, the widest first.
func (f format) layouts() []layout {
	layouts := []layout{{spans: map[rune]span{}}}
	for i, t := range f {
		var longer []layout
		for _, l := range layouts {
			for _, s := range f.spellings(i) {
				spans := maps.Clone(l.spans)
				spans[t.field] = span{l.length + 1, s.width}
				longer = append(longer, layout{l.pattern + s.pattern, l.length + s.width, spans})
			}
		}
		layouts = longer
	}
	return layouts
}

func (f format) spellings(i int) []spelling {
	t := f[i]
	both, one := spelling{two, 2}, spelling{digit, 1}
	switch {
	case t.field == 0 && strings.ContainsRune("%_[", t.literal):
		return []spelling{{"[" + string(t.literal) + "]", 1}}
	case t.field == 0:
		return []spelling{{string(t.literal), 1}}
	case t.field == 't':
		return []spelling{{"[AaPp][Mm]", 2}}
	case t.field == 'z':
		return []spelling{{"[-+]" + two + ":" + two, 6}, {"Z", 1}}
	case t.field == 'M' && t.width >= 3:
		var names []spelling
		for width := map[int]int{3: 3, 4: 9}[t.width]; width >= 3; width-- {
			names = append(names, spelling{"[A-Za-z]" + strings.Repeat("_", width-2) + "[A-Za-z]", width})
		}
		return names
	case t.field == 'h' && f.standsAlone(i):
		return []spelling{{"0[1-9]", 2}, {"1[0-2]", 2}, {"[1-9]", 1}}
	case t.field == 'h':
		return []spelling{{"0[1-9]", 2}, {"1[0-2]", 2}}
	case strings.ContainsRune("dMH", t.field) && f.standsAlone(i):
		return []spelling{both, one}
	case strings.ContainsRune("ms", t.field) && t.width == 1:
		return []spelling{{sixty, 2}, one}
	case strings.ContainsRune("ms", t.field):
		return []spelling{{sixty, 2}}
	default:
		return []spelling{{strings.Repeat(digit, t.width), t.width}}
	}
}

// iso rearranges text of the layout into ISO 8601. It is safe only on text that matches the pattern.
func (l layout) iso(text tsql.SQL, firstYear int) tsql.SQL {
	var pieces []tsql.SQL
	add := func(separator string, field rune, absent string) {
		switch _, present := l.spans[field]; {
		case field == 'y' && l.spans[field].width == 2:
			pieces = append(pieces, tsql.F("CASE WHEN %[1]s < N'%02[2]d' THEN N'%[3]d' ELSE N'%[4]d' END + %[1]s",
				l.read(text, field), firstYear%100, firstYear/100+1, firstYear/100))
		case present && separator == "":
			pieces = append(pieces, l.read(text, field))
		case present:
			pieces = append(pieces, tsql.Text(separator).SQL(), l.read(text, field))
		case absent != "":
			pieces = append(pieces, tsql.Text(separator+absent).SQL())
		}
	}
	beforeHour := ""
	if l.has('y') {
		add("", 'y', "")
		add("-", 'M', "01")
		add("-", 'd', "01")
		beforeHour = "T"
	}
	if l.has('H') || l.has('h') {
		add(beforeHour, 'H', "")
		add(beforeHour, 'h', "")
		add(":", 'm', "00")
		add(":", 's', "00")
		add(".", 'f', "")
		add("", 'z', "")
	}
	return tsql.SQL(strings.ReplaceAll(string(tsql.Join(pieces, " + ")), "' + N'", ""))
}

func (l layout) has(field rune) bool { return l.spans[field].width > 0 }

func (l layout) read(text tsql.SQL, field rune) tsql.SQL {
	s := l.spans[field]
	cut := tsql.F("SUBSTRING(%s, %d, %d)", text, s.from, s.width)
	switch {
	case field == 'M' && s.width >= 3:
		// For an unknown name CHARINDEX gives 0, so the result is not a number and the cast fails.
		return tsql.F("SUBSTRING(%[1]s, CHARINDEX(%[2]s, %[1]s) + %[3]d, 2)", tsql.Text(monthNames[s.width]), tsql.Fold(cut), s.width)
	case field == 'h':
		afternoon := fmt.Sprintf("CASE WHEN SUBSTRING(%s, %d, 1) IN (N'P', N'p') THEN 12 ELSE 0 END", text, l.spans['t'].from)
		return tsql.F("RIGHT(CAST(100 + CAST(%s AS int) %% 12 + %s AS nvarchar(3)), 2)", cut, afternoon)
	case s.width == 1 && field != 'f' && field != 'z':
		return "N'0' + " + cut
	default:
		return cut
	}
}
