package ingest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

func textColumn(name, settings string) string {
	return `{ name = "` + name + `", type = "nvarchar(50)", ` + settings + ` }`
}

func TestAliasesAndRepeatedHeaders(t *testing.T) {
	aliased := []string{textColumn("a", `aliases = ["old a", "x#2"]`), "b"}
	second := []string{"a", textColumn("c", `from = "Tag#2", optional = true`)}
	runCases(t, map[string]readCase{
		"first with a value": {"", aliased, "Old A,b,a\n1,x,2\n3,y, \n,z,\n", []string{"2: 2|x", "3: 3|y", "4: |z"}},
		"numbered alias":     {"", aliased, "x,b,x\n1,2,3\n", []string{"2: 3|2"}},
		"later header":       {"", aliased, "a,b\n1,2\nb,old a\n3,4\n", []string{"2: 1|2", "4: 4|3"}},
		"none of them":       {"", aliased, "b,c\n1,2\n", []string{`error: lacks "a"`}},
		"default":            {"", []string{"a", textColumn("b", `default = "x"`)}, "a,c\n1,2\n", []string{"2: 1|NULL"}},
		"second":             {"", second, "tag,a,Tag,tag\n1,2,3,4\n", []string{"2: 2|3"}},
		"no second":          {"", second, "tag,a\n1,2\n", []string{"2: 2|NULL"}},
		"named like that":    {"", second, "tag,a,tag,Tag#2\n1,2,3,4\n", []string{"2: 2|4"}},
		"not chosen":         {"", []string{"a", "Tag"}, "a,Tag,Tag\n1,2,3\n", []string{`error: as in from = "Tag#1"`}},
		"not unpivoted": {
			`unpivot = { name = "b", value = "c" }`, append(aliased, "c"), "a,old a,Jan\n,1,2\n", []string{"2: 1|Jan|2"},
		},
	})
}

func TestFillDown(t *testing.T) {
	columns := []string{"b", textColumn("a", "fill_down = true"), textColumn("n", `from = "#ordinal"`)}
	runCases(t, map[string]readCase{
		"headings": {"", columns, "a,b,c\n,0,\nX,,\n,1,\nY\n,2,\nZ,3,\n,4,\n", []string{
			"2: 0||1", "4: 1|X|2", "6: 2|Y|3", "7: 3|Z|4", "8: 4|Z|5",
		}},
		"another value": {"", columns, "a,b,c\nX,,5\n", []string{"2: |X|1"}},
		"malformed": {"", columns, "a,b\nX,1\n,2,2\n,3\nY,4,4\n,5\n", []string{
			"2: 1|X|1", "3: malformed ,2,2", "4: 3|X|3", "5: malformed Y,4,4", "6: 5|#UNKNOWN|5 !a",
		}},
		"each file": {"", columns, filetest.Zip(t, "1.csv", "a,b\nX,1\n", "2.csv", "a,b\n,2\n"), []string{"2: 1|X|1", "2: 2||1"}},
	})
}

func TestFoldersSupplyColumns(t *testing.T) {
	columns := []string{"Region", "a"}
	runCases(t, map[string]readCase{
		"members": {"", columns, filetest.Zip(t,
			"s/_SUCCESS", "", "s/region=a%2Fb/y=1/p.csv", "a\n1\n", "s/region=__HIVE_DEFAULT_PARTITION__/p.csv", "a\n2\n",
			"s/region=x/p.csv", "a,region\n3,own\n", "region=outer/p.zip", filetest.Zip(t, "p.csv", "a\n4\n"),
		), []string{"2: a/b|1", "2: NULL|2", "2: own|3", "2: outer|4"}},
		"no such folder": {"", columns, filetest.Zip(t, "area=x/p.csv", "a\n1\n"), []string{`error: lacks "Region"`}},
	})
}

func TestAPathSuppliesColumns(t *testing.T) {
	table, got := filetest.Source(t, "", "Region", textColumn("a", `from = "a"`), textColumn("f", `from = "#file"`)), ""
	_, err := ReadRows(strings.NewReader("a\n1\n"), "stock/region=north/p.csv", table, false, func(row Row) error {
		got = row.Values[0].String + " " + row.Values[2].String
		return nil
	})
	require.NoError(t, err)
	require.Equal(t, "north p.csv", got)
}
