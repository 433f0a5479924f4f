package bench

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

// column is one column of a benchmark table. The first of a table is its key.
type column struct {
	name, sqlType string
	rule          string // as TOML
	broken        string // the same rule as a predicate on a typed %s that selects the bad rows
	value         func(*rand.Rand) string
}

func (c column) isText() bool { return strings.HasPrefix(c.sqlType, "nvarchar") }

const vocabulary = "Nord Süd Markt Hafen Berg Mühle Garten Tal Weg Brücke Feld Haus Alt Neu Linde Eiche"

var epoch = time.Date(1950, 1, 1, 0, 0, 0, 0, time.UTC)

func words(n int) func(*rand.Rand) string {
	pool := strings.Fields(vocabulary)
	return func(r *rand.Rand) string {
		picked := make([]string, 1+r.IntN(n))
		for i := range picked {
			picked[i] = pool[r.IntN(len(pool))]
		}
		return strings.Join(picked, " ")
	}
}

// sometimes leaves a tenth of the values blank.
func sometimes(value func(*rand.Rand) string) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		if r.IntN(10) == 0 {
			return ""
		}
		return value(r)
	}
}

var mixed = shape{
	{name: "Id", sqlType: "int"},
	{"Name", "nvarchar(50)", "required = true", "%s IS NULL", words(4)},
	{"City", "nvarchar(40)", "", "", sometimes(words(2))},
	{"Status", "nvarchar(10)", `one_of = ["open", "paid"]`, "%s NOT IN (N'open', N'paid')",
		func(r *rand.Rand) string { return []string{"open", "paid"}[r.IntN(2)] }},
	{"Amount", "decimal(12,2)", "min = 0", "%s < 0",
		func(r *rand.Rand) string { return fmt.Sprintf("%d.%02d", r.IntN(100000), r.IntN(100)) }},
	{"Quantity", "int", "", "", sometimes(func(r *rand.Rand) string { return strconv.Itoa(r.IntN(2000) - 100) })},
	{"Born", "date", "", "", sometimes(func(r *rand.Rand) string { return epoch.AddDate(0, 0, r.IntN(25000)).Format(time.DateOnly) })},
	{"Seen", "datetime2(0)", "", "", func(r *rand.Rand) string {
		return epoch.Add(time.Duration(r.IntN(2e9)) * time.Second).Format(time.DateTime)
	}},
	{"Active", "bit", "", "", func(r *rand.Rand) string { return strconv.Itoa(r.IntN(2)) }},
	{"Rate", "decimal(9,4)", "", "", func(r *rand.Rand) string { return fmt.Sprintf("%.4f", r.Float64()*10) }},
	{"Account", "bigint", "", "", func(r *rand.Rand) string { return strconv.FormatInt(r.Int64N(1e12), 10) }},
	{"Note", "nvarchar(200)", "", "", sometimes(words(10))},
}

// shape is a table's columns.
type shape []column

// repeated is the key and then the given attributes, over and over, up to a width.
func repeated(width int, attributes ...column) shape {
	s := shape{mixed[0]}
	for i := 0; len(s) < width; i++ {
		c := attributes[i%len(attributes)]
		c.name += strconv.Itoa(i)
		s = append(s, c)
	}
	return s
}

func (s shape) names() []string { return s.each(func(c column) string { return c.name }) }

// each makes a text of each column and leaves out the empty ones.
func (s shape) each(text func(column) string) []string {
	var all []string
	for _, c := range s {
		if t := text(c); t != "" {
			all = append(all, t)
		}
	}
	return all
}

func (s shape) source(name, settings string) string {
	return fmt.Sprintf("[source.%s]\nkey = 'Id'\n%s\ncolumns = [\n%s\n]\n", name, settings, strings.Join(s.each(func(c column) string {
		return fmt.Sprintf("  { name = %q, type = %q%s },", c.name, c.sqlType, strings.TrimSuffix(", "+c.rule, ", "))
	}), "\n"))
}

// rows makes the rows with the keys from first on. One in a hundred has a bad value.
func (s shape) rows(r *rand.Rand, first, count int) [][]string {
	rows := make([][]string, count)
	for i := range rows {
		rows[i] = s.row(r, first+i)
	}
	return rows
}

func (s shape) row(r *rand.Rand, id int) []string {
	row := []string{strconv.Itoa(id)}
	for _, c := range s[1:] {
		row = append(row, c.value(r))
	}
	if r.IntN(100) == 0 {
		row[1+r.IntN(len(s)-1)] = strings.Repeat("x1", 101)
	}
	return row
}

// csv is a file with a header and the rows.
func (s shape) csv(b *testing.B, rows [][]string) []byte {
	var text bytes.Buffer
	check(b, csv.NewWriter(&text).WriteAll(append([][]string{s.names()}, rows...)))
	return text.Bytes()
}

// nextDay changes 2% of the rows in place, and replaces one key in a thousand by a new one.
func (s shape) nextDay(r *rand.Rand, rows [][]string) {
	for i, row := range rows {
		id, _ := strconv.Atoi(row[0])
		switch n := r.IntN(1000); {
		case n < 20:
			rows[i] = s.row(r, id)
		case n == 20:
			rows[i] = s.row(r, id+10_000_000)
		}
	}
}
