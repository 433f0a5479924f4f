package bench

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// desk is a project folder and a database, as a user has them.
type desk struct {
	*testdb.DB
	b           *testing.B
	binary, dir string
}

func newDesk(b *testing.B, metadata string) *desk {
	d := &desk{testdb.New(b), b, filepath.Join(b.TempDir(), "etlgen"), b.TempDir()}
	if output, err := exec.CommandContext(b.Context(), "go", "build", "-o", d.binary, "../../../cmd/etlgen").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	check(b, os.Mkdir(filepath.Join(d.dir, "metadata"), 0o700))
	d.write("metadata/project.toml", []byte(metadata))
	return d
}

func (d *desk) write(name string, content []byte) {
	check(d.b, os.WriteFile(filepath.Join(d.dir, name), content, 0o600))
}

// time runs the command line once and prints how long it took.
func (d *desk) time(arguments string) {
	cmd := exec.CommandContext(d.b.Context(), d.binary, strings.Fields(arguments)...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), "ETLGEN_DSN="+d.DSN)
	fmt.Printf("  %7.2f s  etlgen %s\n", timed(func() {
		if output, err := cmd.CombinedOutput(); err != nil {
			d.b.Fatalf("etlgen %s: %v\n%s", arguments, err, output)
		}
	}), arguments)
}

func (d *desk) writeDeliveries(rows [][]string) {
	all := append([][]string{mixed.names()}, rows...)
	var text bytes.Buffer
	check(d.b, csv.NewWriter(&text).WriteAll(all))
	d.write("rows.csv", text.Bytes())

	objects := make([]map[string]string, len(rows))
	for i, row := range rows {
		objects[i] = map[string]string{}
		for j, c := range mixed {
			objects[i][c.name] = row[j]
		}
	}
	document, err := json.Marshal(map[string][]map[string]string{"rows": objects})
	check(d.b, err)
	d.write("rows.json", document)

	book := excelize.NewFile()
	for i, row := range all {
		check(d.b, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	check(d.b, book.SaveAs(filepath.Join(d.dir, "rows.xlsx")))
}

// BenchmarkCommands times, once each, what else users call.
func BenchmarkCommands(b *testing.B) {
	for _, count := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			others := mixed.source("Book", "delivery = 'full'\nformat = 'xlsx'") +
				mixed.source("Document", "delivery = 'full'\nformat = 'json'\nrows = ['$.rows']") +
				mixed.source("Copy", "delivery = 'full'\nformat = 'table'\ntable = 'T2.Item_Current'\ndepends_on = 'source.Item'") + downstream
			d := newDesk(b, mixed.source("Item", "delivery = 'full'")+others)
			d.Must(b, targetSystem)
			d.writeDeliveries(mixed.rows(rand.New(rand.NewPCG(5, 6)), 1, count))
			fmt.Printf("\n%d rows of 12 columns\n", count)
			ingests := []string{"ingest Item rows.csv", "ingest Book rows.xlsx", "ingest Document rows.json"}
			for _, arguments := range slices.Concat(
				[]string{"infer rows.csv --name A", "infer rows.xlsx --name A", "infer rows.json --name A", "generate", "deploy"}, ingests,
				[]string{"run source.Item", "run Book", "run Document", "run Copy", "run Product",
					"run hub.Item hub.Account ItemAccount satellite.Item"},
				ingests, []string{"run"}, ingests, []string{"run --parallel 2", "status", "errors", "errors --export fix.xlsx", "report", "drift"},
			) {
				d.time(arguments)
			}
			d.write("metadata/project.toml",
				[]byte(mixed[:len(mixed)-1].source("Item", "delivery = 'full'")+strings.Replace(others, "T2.Item_Current", "T2.Book_Current", 1)))
			d.time("migrate drop_and_rehash --allow-data-loss")
			d.time("deploy")
		})
	}
}

// BenchmarkManySources deploys 200 sources to an empty database, and again.
func BenchmarkManySources(b *testing.B) {
	var metadata strings.Builder
	for i := range 200 {
		metadata.WriteString(mixed.source(fmt.Sprint("S", i), "delivery = 'full'"))
	}
	d := newDesk(b, metadata.String())
	fmt.Println("\n200 sources of 12 columns")
	for _, arguments := range []string{"generate", "deploy", "deploy", "drift", "run", "status", "report"} {
		d.time(arguments)
	}
}
