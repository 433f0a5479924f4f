package sqltype

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DefaultFirstYear is the year from which yy counts, unless first_year is set.
const DefaultFirstYear = 1950

// DateParser reads in Go what a column's function reads in SQL. It lists the fields of a date, as the letters of a format.
type DateParser string

// Add appends the fields of a format, or of a part of one. It returns a regular expression with a group for each.
func (p *DateParser) Add(dateFormat string) (expression string, err error) {
	f, err := scanFormat([]rune(dateFormat))
	for i, t := range f {
		switch {
		case t.field == 0:
			expression += regexp.QuoteMeta(string(t.literal))
			continue
		case !strings.ContainsRune("yMdHms", t.field) || strings.ContainsRune(string(*p), t.field):
			return "", fmt.Errorf("%s is not allowed here", strings.Repeat(string(t.field), t.width))
		}
		widths := f.spellings(i)
		characters := map[bool]string{true: `\d`, false: `\pL`}[t.isDigits()]
		expression += fmt.Sprintf("(%s{%d,%d})", characters, widths[len(widths)-1].width, widths[0].width)
		*p += DateParser(t.field)
	}
	return expression, err
}

// Time reads what the groups have matched, as if in UTC. It reports whether that time exists.
func (p DateParser) Time(groups []string, firstYear int) (time.Time, bool) {
	fields := []string{"", "1", "1", "0", "00", "00"}
	for i, letter := range p {
		fields[strings.IndexRune("yMdHms", letter)] = strings.ToLower(groups[i])
	}
	if year, _ := strconv.Atoi(fields[0]); len(fields[0]) == 2 {
		first := cmp.Or(firstYear, DefaultFirstYear)
		fields[0] = strconv.Itoa(first + (year+100-first%100)%100)
	}
	if _, number, isName := strings.Cut(monthNames[len([]rune(fields[1]))], fields[1]); isName {
		fields[1] = number[:2]
	}
	at, err := time.Parse("2006 1 2 15 4 5", strings.Join(fields, " "))
	return at, err == nil && at.Year() > 0
}

// DayReader reports whether a text is a day of a valid date format.
func DayReader(dateFormat string) func(text string) bool {
	var parser DateParser
	expression, _ := parser.Add(dateFormat)
	shape := regexp.MustCompile("^" + expression + "$")
	return func(text string) (exists bool) {
		if groups := shape.FindStringSubmatch(text); groups != nil {
			_, exists = parser.Time(groups[1:], 0)
		}
		return exists
	}
}

// firstYear is the year from which the column's yy counts. It is the default if no format has yy.
func (r Reading) firstYear() int {
	_, formats := r.dateFormats()
	if r.FirstYear == 0 || !slices.Contains(slices.Concat(formats...), token{field: 'y', width: 2}) {
		return DefaultFirstYear
	}
	return r.FirstYear
}
