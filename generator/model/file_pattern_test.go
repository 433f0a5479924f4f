package model_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
)

func TestFilePatterns(t *testing.T) {
	for _, c := range []struct{ pattern, name, want string }{
		{"stock_{yyyyMMdd}_*.csv", "STOCK_20240229_north.CSV", "2024-02-29 00:00:00"},
		{"stock_{yyyyMMdd}_*.csv", "stock_2024022_north.csv", "no match"},
		{"stock_{yyyyMMdd}.csv", "stock_20230229.csv", "no date"},
		{"*{yyyyMMdd}*.csv", "7_20240301_2.csv", "2024-03-01 00:00:00"},
		{"*{yyyy-MM-ddTHHmm}.json", "orders 2024-03-01T0630.json", "2024-03-01 06:30:00"},
		{"{d.M.yy} (?).xlsx", "1.12.24 (2).xlsx", "2024-12-01 00:00:00"},
		{"{ddMMyy}.csv", "010255.csv", "1955-02-01 00:00:00"},
		{"{d MMMM yyyy}.csv", "3 März 2024.csv", "2024-03-03 00:00:00"},
		{"{yyyy}/{MM}/**/*.csv", "2024/03/a/b/c.csv", "2024-03-01 00:00:00"},
		{"{yyyy}/**/*.csv", "2024/c.csv", "2024-01-01 00:00:00"},
		{"*{yyyy}*", "a/2024", "no match"},
		{"*", "a/b", "no match"},
		{"../x", "", "no pattern"},
		{"/x", "", "no pattern"},
		{"{yyyy/MM}", "", "no pattern"},
		{"{yyyy}_plan_{MMM}.csv", "2024_plan_feb.csv", "2024-02-01 00:00:00"},
		{"{yyyymmdd}.csv", "", "no pattern"},
		{"{yyyy.csv", "", "no pattern"},
		{"part{1}.csv", "", "no pattern"},
		{"a{}.csv", "", "no pattern"},
		{`a[0-9]\{x\}+.csv`, "a1{x}+.csv", "0001-01-01 00:00:00"},
		{"a.csv", "abcsv", "no match"},
		{"", "", "no match"},
	} {
		p, err := model.ParseFilePattern(c.pattern)
		if c.want == "no pattern" {
			assert.Error(t, err, c.pattern)
			continue
		}
		require.NoError(t, err, c.pattern)
		at, err := p.Date(c.name)
		got := at.Format(time.DateTime)
		if err != nil {
			got = "no date"
		} else if !p.Matches(c.name) {
			got = "no match"
		}
		assert.Equal(t, c.want, got, "%s against %s", c.name, c.pattern)
	}
}

func TestNameOfAFileOnTheDisk(t *testing.T) {
	p, err := model.ParseFilePattern("stock/{yyyyMMdd}/**/*.csv", "s_{yyyyMMdd}.csv")
	require.NoError(t, err)
	for path, want := range map[string]string{
		"/in/stock/20240301/a/p.csv": "stock/20240301/a/p.csv", "in/x=1/s_20240301.csv": "s_20240301.csv",
		"./in/x=1/y=2/p.csv": "x=1/y=2/p.csv", "x=1/in/p.csv": "p.csv",
	} {
		assert.Equal(t, want, p.NameOf(path))
	}
}

func FuzzFilePattern(f *testing.F) {
	f.Add("*{yyyy-MM-dd}[a-c]?.csv", "x2024-01-31a1.csv")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		if p, err := model.ParseFilePattern(pattern); err == nil {
			if at, _ := p.Date(name); !at.IsZero() && !p.Matches(name) {
				t.Errorf("%q has a date, but does not match %q", name, pattern)
			}
		}
	})
}
