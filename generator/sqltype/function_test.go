package sqltype

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// The generator keeps one function of each name, and a database may not tell names apart by letter case.
func TestEqualNamesMeanEqualFunctions(t *testing.T) {
	settings := []string{"decimal=,", "thousands=,", "thousands=.", "thousands= ", "thousands=\u00a0", "round", "values", "null=0", "zone=UTC",
		"format=dd.MM.yyyy", "format=dd/MM/yyyy", "format=HH.mm", "true=a", "false=a", "true=A", "true=0"}
	known := map[string]schema.Module{}
	for _, name := range strings.Fields("int decimal(12,2) decimal(1,1) decimal(11) money float bit date time(0) datetime datetime2(0) datetimeoffset uniqueidentifier varbinary(max)") {
		for _, first := range settings {
			for _, second := range settings {
				r := reading(name + "; " + first + "; " + second)
				if r.Validate() != nil {
					continue
				}
				f := r.Functions()[0]
				key := strings.ToLower(f.Name.Plain())
				if other, ok := known[key]; ok && other != f {
					t.Fatalf("two functions are named %s:\n%s\n%s", key, f.Definition, other.Definition)
				}
				known[key] = f
			}
		}
	}
}

// SQL Server allows a select list 65,535 names and constants, counted after it has expanded the aliases.
func TestWideTable(t *testing.T) {
	b := newBench(t)
	kinds := []struct{ settings, text, want string }{
		{"int", "+5", "5"}, {"decimal(12,2); decimal=,; thousands=.", "1.234,5", "1234.50"}, {"nvarchar(9)", " a", "a"},
		{"date; format=dd.MM.yyyy", "1.2.2024", "2024-02-01"}, {"datetime2(0); format=dd.MM.yyyy", "20240218", "2024-02-18 00:00:00"},
	}
	count := 500
	if !b.sqlServer { // which has no such limit, and parses slowly
		count = 150
	}
	var columns, texts, values, applies []tsql.SQL
	var want []string
	for i := range count {
		kind := kinds[i%len(kinds)]
		r := reading(kind.settings)
		b.create(t, r)
		c := r.Convert(tsql.F("e.C%d", i), tsql.Ident(fmt.Sprint("as C", i)))
		columns, texts = append(columns, tsql.F("C%d nvarchar(max) NULL", i)), append(texts, tsql.Text(kind.text).SQL())
		values, applies, want = append(values, tsql.F("CAST(%s AS nvarchar(30))", c.Value)), append(applies, c.Apply), append(want, kind.want)
	}
	b.run(t, "CREATE TABLE dbo.Wide (%s); INSERT dbo.Wide VALUES (%s)", tsql.Join(columns, ", "), tsql.Join(texts, ", "))
	got := b.run(t, "SELECT %s FROM dbo.Wide AS e %s", tsql.Join(values, ", "), tsql.Join(applies, "\n"))
	if !slices.Equal(strings.Split(got[0], "|"), want) {
		t.Errorf("got %.200s", got[0])
	}
}

func BenchmarkThirtyThousandColumns(b *testing.B) {
	readings := []Reading{reading("int"), reading("nvarchar(50)"), reading("decimal(12,2); decimal=,; thousands=."), reading("date; format=dd.MM.yyyy")}
	for b.Loop() {
		for i := range 30000 {
			r := readings[i%len(readings)]
			if err := r.Validate(); err != nil {
				b.Fatal(err)
			}
			r.Convert("e.[X]", "x")
			r.Functions()
			r.Faults("[X_E1]", "[X]")
		}
	}
}
