package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func (p *project) writeDeliveries(rows [][]string) {
	p.write("rows.csv", mixed.csv(p.b, rows))

	objects := make([]map[string]string, len(rows))
	for i, row := range rows {
		objects[i] = map[string]string{}
		for j, c := range mixed {
			objects[i][c.name] = row[j]
		}
	}
	document, err := json.Marshal(map[string][]map[string]string{"rows": objects})
	check(p.b, err)
	p.write("rows.json", document)

	book := excelize.NewFile()
	for i, row := range append([][]string{mixed.names()}, rows...) {
		check(p.b, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	check(p.b, book.SaveAs(filepath.Join(p.dir, "rows.xlsx")))
}

// BenchmarkCommands times, once each, what else users call.
func BenchmarkCommands(b *testing.B) {
	for _, count := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			others := mixed.source("Book", "delivery = 'full'\nformat = 'xlsx'") +
				mixed.source("Document", "delivery = 'full'\nformat = 'json'\nrows = ['$.rows']") +
				mixed.source("Copy", "delivery = 'full'\nformat = 'table'\ntable = 'T2.Item_Current'\ndepends_on = 'source.Item'") + downstream
			p := newProject(b, buildProgram(b), mixed.source("Item", "delivery = 'full'")+others)
			p.Must(b, targetSystem)
			random := rand.New(rand.NewPCG(5, 6))
			rows := mixed.rows(random, 1, count)
			p.writeDeliveries(rows)
			mixed.nextDay(random, rows)
			p.write("next.csv", mixed.csv(b, rows))
			fmt.Printf("\n%d rows of 12 columns\n", count)
			ingests := []string{"ingest Item rows.csv", "ingest Book rows.xlsx", "ingest Document rows.json"}
			for _, arguments := range slices.Concat(
				[]string{"infer rows.csv --name A", "infer rows.xlsx --name A", "infer rows.json --name A", "generate", "deploy"}, ingests,
				[]string{"run source.Item", "run Book", "run Document", "run Copy", "run Product",
					"run hub.Item hub.Account ItemAccount satellite.Item"},
				[]string{"preview Item next.csv", "ingest Item next.csv", "run source.Item", "undo Item", "retry Item"},
				ingests, []string{"run --parallel 2", "status", "errors", "errors --export fix.xlsx", "report", "drift"},
			) {
				p.time(arguments)
			}
			p.write("metadata/project.toml",
				[]byte(mixed[:len(mixed)-1].source("Item", "delivery = 'full'")+strings.Replace(others, "T2.Item_Current", "T2.Book_Current", 1)))
			p.time("migrate drop_and_rehash --allow-data-loss")
			p.time("deploy")
		})
	}
}

// BenchmarkExport lists and exports many rejected rows right after their load, before the server has statistics on them.
func BenchmarkExport(b *testing.B) {
	p := newProject(b, buildProgram(b), mixed.source("Item", "delivery = 'full'"))
	rows := mixed.rows(rand.New(rand.NewPCG(9, 10)), 1, 30_000)
	for _, row := range rows {
		row[4] = "unknown"
	}
	p.write("rows.csv", mixed.csv(b, rows))
	fmt.Printf("\n%d rejected rows\n", len(rows))
	for _, arguments := range []string{
		"generate", "deploy", "ingest Item rows.csv", "run Item --accept", "errors --export fix.xlsx", "errors", "status",
	} {
		p.time(arguments)
	}
}

// BenchmarkRefusals loads rows into a table whose CHECK refuses nine in ten.
func BenchmarkRefusals(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			p := newProject(b, buildProgram(b), mixed.source("Item", "delivery = 'full'")+downstream)
			p.Must(b, targetSystem)
			p.Must(b, "ALTER TABLE dbo.Product ADD CHECK (Amount < 10000)")
			p.write("rows.csv", mixed.csv(b, mixed.rows(rand.New(rand.NewPCG(7, 8)), 1, count)))
			fmt.Printf("\n%d rows, of which the target table refuses 90%%\n", count)
			for _, arguments := range []string{"generate", "deploy", "ingest Item rows.csv", "run source.Item", "run Product --accept"} {
				p.time(arguments)
			}
		})
	}
}

// BenchmarkManySources deploys 200 sources to an empty database, and again.
func BenchmarkManySources(b *testing.B) {
	var metadata strings.Builder
	for i := range 200 {
		metadata.WriteString(mixed.source(fmt.Sprint("S", i), "delivery = 'full'"))
	}
	p := newProject(b, buildProgram(b), metadata.String())
	fmt.Println("\n200 sources of 12 columns")
	for _, arguments := range []string{"generate", "deploy", "deploy", "drift", "run", "status", "report"} {
		p.time(arguments)
	}
}
