package process

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/infer"
	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// drawn is a value as a file spells it, and as the server prints it if it has the right type.
type drawn struct{ text, value string }

func asText(text string) drawn { return drawn{text, text} }

func oneOf(texts ...string) func(*rand.Rand) drawn {
	return func(r *rand.Rand) drawn { return asText(texts[r.IntN(len(texts))]) }
}

func timesAs(layout, printed string) func(*rand.Rand) drawn {
	return func(r *rand.Rand) drawn {
		at := time.Date(1900+r.IntN(180), 1, 1+r.IntN(365), r.IntN(24), r.IntN(60), r.IntN(60), r.IntN(1000)*1e6, time.UTC)
		return drawn{at.Format(layout), at.Format(printed)}
	}
}

func amountsAs(spell func(decimal.Decimal) string) func(*rand.Rand) drawn {
	return func(r *rand.Rand) drawn {
		amount := decimal.New((r.Int64N(2e15)-1e15)>>r.IntN(50), -2)
		return drawn{spell(amount), amount.String()}
	}
}

var kindsOfValue = []func(*rand.Rand) drawn{
	oneOf("Alder", "Null", "null", "None", "NA", "Müller, Jo", "東京", "a;b", "<b> & c"), oneOf("Roth", "NULL", " Lenz "),
	oneOf("01067", "80331", "7"), oneOf("0", "1"), oneOf("12", "-3", "n/a"), oneOf("yes", "no"), oneOf("5%", "12.5%"), oneOf("$5", "$0.25"),
	oneOf("9007199254740993", "-9223372036854775807", "1"), oneOf("0.1234567890123456789", "2.5"), oneOf("1.10", "1.1", "1.2.3"),
	oneOf("2024-02-30", "2024-02-28"), oneOf("0000-01-01", "2024-01-01"), oneOf("8:30 AM", "24:00", "10:00"),
	amountsAs(func(d decimal.Decimal) string { return d.StringFixed(2) }),
	amountsAs(func(d decimal.Decimal) string { return strings.Replace(d.StringFixed(2), ".", ",", 1) }),
	amountsAs(func(d decimal.Decimal) string { return d.Shift(-7).StringFixed(9) + "E7" }),
	timesAs(time.DateOnly, time.DateOnly), timesAs("02.01.2006", time.DateOnly), timesAs("1/2/2006", time.DateOnly),
	timesAs("Jan 2 2006", time.DateOnly), timesAs("02-Jan-06", time.DateOnly), timesAs("01/02/2006 3:04:05 PM", time.DateTime),
	timesAs("2006-01-02T15:04:05.000", "2006-01-02 15:04:05.999"), timesAs(time.RFC3339, "2006-01-02 15:04:05 +00:00"),
	timesAs(time.TimeOnly, time.TimeOnly),
}

// drawTable gives a header and rows. The first column is a key, and the second a number by which the test finds a row.
func drawTable(r *rand.Rand) [][]drawn {
	rows, key := make([][]drawn, 4+r.IntN(25)), []string{"%d", "%05d", "a%dX", "40063813339%02d"}[r.IntN(4)]
	rows[0] = []drawn{asText("Id"), asText("Line")}
	for i := 1; i < len(rows); i++ {
		rows[i] = []drawn{asText(fmt.Sprintf(key, i)), asText(strconv.Itoa(i))}
	}
	for column, kind := range r.Perm(len(kindsOfValue))[:12] {
		rows[0] = append(rows[0], asText("Field"+string(rune('A'+column))))
		for i, blanks := 1, r.IntN(3); i < len(rows); i++ {
			if rows[i] = append(rows[i], kindsOfValue[kind](r)); i > 1 && r.IntN(8) < blanks {
				rows[i][column+2] = drawn{}
			}
		}
	}
	return rows
}

// plainNumber matches what a program would write into a workbook or JSON as a number.
var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,11})(\.\d?[1-9])?$`)

func writeDelimited(separator rune) func(*bytes.Buffer, [][]string) error {
	return func(out *bytes.Buffer, rows [][]string) error {
		w := csv.NewWriter(out)
		w.Comma = separator
		return w.WriteAll(rows)
	}
}

func writeJSON(open, between, end string) func(*bytes.Buffer, [][]string) error {
	return func(out *bytes.Buffer, rows [][]string) error {
		var objects []string
		for _, row := range rows[1:] {
			var members []string
			for i, text := range row {
				if !plainNumber.MatchString(text) {
					text = `"` + text + `"`
				}
				if text != `""` {
					members = append(members, fmt.Sprintf("%q: %s", rows[0][i], text))
				}
			}
			objects = append(objects, "{"+strings.Join(members, ", ")+"}")
		}
		_, err := out.WriteString(open + strings.Join(objects, between) + end)
		return err
	}
}

var fileWriters = map[string]func(*bytes.Buffer, [][]string) error{
	"comma.csv": writeDelimited(','), "semicolon.csv": writeDelimited(';'), "tab.tsv": writeDelimited('\t'),
	"array.json": writeJSON(`{"rows": [`, ",", "]}"), "documents.json": writeJSON("", "\n", "\nnull"),
	"lines.jsonl": writeJSON("", "\n", "\n"),
	"fixed.txt": func(out *bytes.Buffer, rows [][]string) error {
		var lines string
		for _, row := range rows {
			for _, text := range row {
				lines += fmt.Sprintf("%-30s", strings.TrimSpace(text))
			}
			lines += "\n"
		}
		_, err := out.WriteString(lines)
		return err
	},
	"book.xlsx": func(out *bytes.Buffer, rows [][]string) error {
		book := excelize.NewFile()
		for i, row := range rows {
			cells := make([]any, len(row))
			for j, text := range row {
				if cells[j] = text; plainNumber.MatchString(text) {
					cells[j], _ = strconv.ParseFloat(text, 64)
				}
			}
			if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells); err != nil {
				return err
			}
		}
		return book.Write(out)
	},
	"lake.parquet": func(out *bytes.Buffer, rows [][]string) error {
		fields := parquet.Group{}
		for _, name := range rows[0] {
			fields[name] = parquet.String()
		}
		w := parquet.NewWriter(out, parquet.NewSchema("rows", fields), parquet.Compression(&parquet.Lz4Raw))
		for _, row := range rows[1:] {
			values := map[string]string{}
			for i, text := range row {
				values[rows[0][i]] = text
			}
			if err := w.Write(values); err != nil {
				return err
			}
		}
		return w.Close()
	},
	"elements.xml": func(out *bytes.Buffer, rows [][]string) (err error) {
		out.WriteString("<rows>")
		for _, row := range rows[1:] {
			out.WriteString("<row>")
			for i := 0; i < len(row) && err == nil; i++ {
				err = xml.NewEncoder(out).EncodeElement(row[i], xml.StartElement{Name: xml.Name{Local: rows[0][i]}})
			}
			out.WriteString("</row>")
		}
		out.WriteString("</rows>")
		return err
	},
}

// The unedited proposal loads its sample with no rejected row, and stores another value only where a comment says so.
func TestInferKeepsItsPromise(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			scratch, dir := testdb.New(t), t.TempDir()
			isSQLServer, err := testdb.IsSQLServer(t.Context(), scratch)
			require.NoError(t, err)
			r, tables, proposals, metadata := rand.New(rand.NewPCG(seed, 29)), map[string][][]drawn{}, map[string]string{}, ""
			for _, file := range slices.Sorted(maps.Keys(fileWriters)) {
				rows := drawTable(r)
				if proposals[file] = writeAndPropose(t, filepath.Join(dir, file), rows); isSQLServer || filepath.Ext(file) != ".xml" {
					tables[file], metadata = rows, metadata+proposals[file]
				}
			}
			p := etltest.DeployTo(t, scratch, metadata)
			for file := range tables {
				p.Ingest(infer.Name(file), filepath.Join(dir, file), delivery.Options{})
			}
			p.Run(run.Options{})
			p.Expect("SELECT [TableName], [Message] FROM etl.Error")
			for file, rows := range tables {
				expectDrawn(t, p, p.Project.Source(infer.Name(file)), rows, proposals[file])
			}
		})
	}
}

// The part of the promise that needs no server runs for many more files.
func TestInferFindsAllRowsAndColumns(t *testing.T) {
	for seed := range uint64(40) {
		r, dir := rand.New(rand.NewPCG(seed, 30)), t.TempDir()
		for _, file := range slices.Sorted(maps.Keys(fileWriters)) {
			rows := drawTable(r)
			proposal := writeAndPropose(t, filepath.Join(dir, file), rows)
			require.Len(t, gentest.Load(t, proposal).Source(infer.Name(file)).Columns, len(rows[0]), proposal)
			require.Contains(t, proposal, fmt.Sprintf("in the %d rows read", len(rows)-1))
		}
	}
}

func writeAndPropose(t *testing.T, path string, rows [][]drawn) string {
	t.Helper()
	texts := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			texts[i] = append(texts[i], cell.text)
		}
	}
	var content bytes.Buffer
	name := filepath.Base(path)
	require.NoError(t, fileWriters[name](&content, texts))
	require.NoError(t, os.WriteFile(path, content.Bytes(), 0o600))
	proposal, err := infer.Deliveries([]infer.Input{{File: ingest.NewFile(name, &content)}}, infer.Name(name), model.Source{})
	require.NoError(t, err)
	return proposal.String()
}

// excuses has, for the text of a value that is not stored as it is, what a comment must say.
var excuses = map[*regexp.Regexp]string{
	regexp.MustCompile(`^(NULL|n/a)$`): "stored as NULL", regexp.MustCompile(`^ `): "Blanks at the ends",
	regexp.MustCompile(`^(yes|no)$`): "stored as 1 or 0", regexp.MustCompile(`%$`): "stored as 0.05",
	regexp.MustCompile(`^\$`): "is not stored", regexp.MustCompile(`^0\.\d{19}$`): "keeps only",
	regexp.MustCompile(`^\d\d-\w{3}-\d\d$`): "two digits",
}

func expectDrawn(t *testing.T, p *etltest.Process, source *model.Table, rows [][]drawn, proposal string) {
	t.Helper()
	require.Len(t, source.Columns, len(rows[0]), proposal)
	for _, c := range source.Columns {
		position := slices.Index(rows[0], asText(c.Name))
		stored := p.Lines(t, fmt.Sprintf("SELECT IIF(%[1]s IS NULL, 0, 1), %[1]s FROM T2.[%s] ORDER BY [Line]", c.Ident(), source.Name))
		require.Len(t, stored, len(rows)-1, proposal)
		// The comments directly above the column, and those of the source's settings.
		comments := regexp.MustCompile(`(?m)(^  #.*\n)*  \{ name = "`+c.Name+`"`).FindString(proposal) +
			strings.Split(proposal, "columns = [")[0]
		for i, row := range rows[1:] {
			cell, got := row[position], strings.TrimPrefix(strings.TrimPrefix(stored[i], "0|NULL"), "1|")
			want := map[bool]string{true: cell.text, false: cell.value}[c.Type.Family() == tsql.Characters]
			if number, err := decimal.NewFromString(want); err == nil && got != "" && c.Type.Family() != tsql.Characters {
				want, got = number.String(), decimal.RequireFromString(got).String()
			}
			isExcused := source.Format == model.Fixed && got == strings.TrimSpace(want)
			for spelling, comment := range excuses {
				isExcused = isExcused || spelling.MatchString(cell.text) && strings.Contains(comments, comment)
			}
			assert.True(t, got == want || isExcused, "%q in %s is stored as %q under\n%s", cell.text, c.Name, got, proposal)
		}
	}
}
