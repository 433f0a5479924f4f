package ingest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/testkit/filetest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

func TestSameTableSavedInOtherWays(t *testing.T) {
	const clean = "id,name,Größe\n1,\"Lenz, Jo\",5\n2,Öz,\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean":                 clean,
		"semicolon":             "id;name;Größe\n1;Lenz, Jo;5\n2;Öz;\n",
		"tab, no last line end": "id\tname\tGröße\n1\tLenz, Jo\t5\n2\tÖz\t",
		"bar":                   "id|name|Größe\n1|Lenz, Jo|5\n2|Öz|\n",
		"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":       "\uFEFF" + clean,
		"UTF-16":                utf16,
		"header case and order": " GRÖSSE ,extra,\"Name\",ID\n5,x,\"Lenz, Jo\",1\n,y,Öz,2\n",
		"decomposed header":     strings.Replace(clean, "ö", "o\u0308", 1),
		"titles":                "sep=,\n\"Report, 5\" wide\n\nid,,\n" + clean,
		"empty rows":            "id,name,Größe\n\n1,\"Lenz, Jo\",5\n,,\n  \n2,Öz,\n\n\x1A",
		"blanks around quotes":  "id,name,Größe\n1, \"Lenz, Jo\" ,5\n2,Öz,\n",
		"rows end in separator": "id,name,Größe\n1,\"Lenz, Jo\",5,\n2,Öz,,\n",
		"header ends in one":    "id,name,Größe,\n1,\"Lenz, Jo\",5\n2,Öz,\n",
		"two files joined":      "id,name,Größe\n1,\"Lenz, Jo\",5\nid,name,Größe\n2,Öz,\n",
	} {
		t.Run(name, func(t *testing.T) {
			got := read(filetest.Source(t, "", "id", "name", "Größe"), content, false)
			for i := range got {
				_, got[i], _ = strings.Cut(got[i], ": ")
			}
			expect(t, got, "1|Lenz, Jo|5", "2|Öz|")
		})
	}
}

func TestBrokenLinesSpareTheirNeighbours(t *testing.T) {
	table := filetest.Source(t, "", "id", "name", "street", "city")
	for _, line := range []string{
		"7,Lenz,Hauptstr. 4, Hinterhaus,Ulm",
		"7,Lenz,Hauptstr. 4, Hinterhaus,",
		"7,Lenz,Ulm",
		`7,"Lenz,Hauptstr. 4,Ulm`,
		`7,Lenz,Hauptstr. 4,"Ulm`,
		`7,"Lenz, "Jo",Ulm`,
	} {
		for _, later := range [][2]string{{"8,b,c,d", "8|b|c|d"}, {`8,"b",c,d`, "8|b|c|d"}, {`8,b,1" pipe,d`, `8|b|1" pipe|d`}} {
			got := read(table, "id,name,street,city\n6,a,b,c\n"+line+"\n"+later[0]+"\n9,x,y,z\n", false)
			expect(t, got, "2: 6|a|b|c", "3: malformed "+line, "4: "+later[1], "5: 9|x|y|z")
		}
	}
	expect(t, read(table, "id,name,street,city\n1,\"a\nb\",c\n2,\"d\ne\",f,g\n3,\"Big\" wheel,h,i\x00\n", false),
		"2: malformed 1,\"a\nb\",c", "4: 2|d\ne|f|g", "6: 3|\"Big\" wheel|h|i\u2400 !city")
}

func TestLayouts(t *testing.T) {
	at := column
	runCases(t, map[string]readCase{
		"missing column":  {"", []string{"a", "b"}, "a,c\n1,2\n", []string{`error: line 1 lacks "b"; it has "a", "c"`}},
		"optional column": {"", []string{"a", `{ name = "b", type = "int", optional = true }`}, "a,c\n1,2\n", []string{"2: 1|NULL"}},
		"header twice":    {"", []string{"a", "b"}, "a,b,B\n1,2,3\n", []string{`error: "b" more than once`}},
		"no header found": {"", []string{"a", "b"}, "1,2\n", []string{"error: header = false"}},
		"empty file":      {"", []string{"a"}, "\n", []string{"error: the file is empty"}},
		"header alone":    {"", []string{"a", "b"}, "a;b", nil},
		"one column":      {"", []string{"a"}, "a\n1,5\n\"2\"\n", []string{"2: 1,5", "3: 2"}},
		"one of several":  {"", []string{"a"}, "a;b\n1,5;x\n", []string{"2: 1,5"}},
		"title is a name": {"", []string{"a"}, "a\na;b\n1;x\n", []string{"3: 1"}},
		"header line":     {"header = 2", []string{"a", "b"}, "a,b\nb,a\n1,2\n", []string{"3: 2|1"}},
		"unnamed column":  {"", []string{"a", at("b", "2")}, "a,\n1,2\n", []string{"2: 1|2"}},
		"positions only":  {"header = 2", []string{at("b", "2")}, "title\nx;y\n1;2\n", []string{"3: 2"}},
		"no header":       {"header = false", []string{"a", "b"}, "1;2,5\n2;3\n3\n", []string{"1: 1|2,5", "2: 2|3", "3: malformed 3"}},
		"two separators":  {"header = false", []string{"a", "b"}, "1;2,5\n", []string{"error: choose one with `separator`"}},
		"too few fields":  {"header = false", []string{"a", "b", "c"}, "1;2\n", []string{"error: check `from` and `separator`"}},
		"own separator":   {`separator = "¦"`, []string{"a", "b"}, "a¦b\n\"1\"¦2,3\n", []string{"2: 1|2,3"}},
		"footer":          {"skip_footer = 2", []string{"a", "b"}, "a,b\n1,2\nTotal,2\n\nEnd\n\n", []string{"2: 1|2"}},
		"file and place":  {"", []string{"a", at("f", `"#file"`), at("n", `"#ordinal"`)}, "a\n\nx\n", []string{"3: x|in.csv|1"}},
		"encoding":        {`encoding = "windows-1252"`, []string{"ä"}, "\xE4\n\x80\n", []string{"2: €"}},
		"mark wins":       {`encoding = "windows-1252"`, []string{"ä"}, "\uFEFFä\n\uFFFD\n", []string{"2: \uFFFD"}},
		"invalid UTF-8":   {"", []string{"a"}, "a\r\n1\r\n\xE4\r\n", []string{`error: line 3 is not valid UTF-8; name the file's encoding`}},
		"undefined byte":  {`encoding = "windows-1252"`, []string{"a"}, "a\n\x81\n", []string{"error: line 2 is not valid windows-1252"}},
		"old workbook":    {"", []string{"a"}, "\xD0\xCF\x11\xE0", []string{"error: save it as .xlsx"}},
		"huge line": {
			"", []string{"a"}, "a\n" + strings.Repeat("x", maxLine+1),
			[]string{"error: line 2 is longer than the limit of 16 MB"},
		},
	})
}

func TestCorrectionsIgnoreTheLayout(t *testing.T) {
	table := filetest.Source(t, "header = false\nskip_footer = 1\nseparator = \"|\"", "a", `{ name = "f", type = "int", from = "#file" }`)
	const export = "_RowNumber;a;f;_Reasons\n7;1;old.csv;why\n"
	expect(t, read(table, export, true), "2: 1|old.csv")
	expect(t, read(table, export, false), "error: send it with --delta")
	expect(t, read(filetest.Source(t, "", "a", "f"), "Checked on Monday\n"+export, false), "error: send it with --delta")
	expect(t, read(filetest.Source(t, "", `{ name = "a", type = "int", from = "Nr." }`, "b"), "a,b\n1,2\n", true), "2: 1|2")
}

// Whatever encoding/csv writes comes back, also where a record crosses the end of the reader's window.
func TestAgreesWithEncodingCSV(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "ü", "東", `"`, ";", " ", "\n", "word"}
	var file bytes.Buffer
	w := csv.NewWriter(&file)
	w.Comma = ';'
	want, line := []string{}, 2
	_ = w.Write([]string{"a", "b"})
	for i := range 60_000 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		_ = w.Write([]string{fmt.Sprint(i), text})
		want = append(want, fmt.Sprintf("%d: %d|%s", line, i, text))
		line += 1 + strings.Count(text, "\n")
	}
	w.Flush()
	if got := read(filetest.Source(t, multiline, "a", "b"), file.String(), false); !slices.Equal(got, want) {
		t.Errorf("%d rows of %d, or different ones", len(got), len(want))
	}
	isSameOrRejected := func(got, want string) bool { return got == want || strings.Contains(got, ": malformed ") }
	if got := read(filetest.Source(t, "", "a", "b"), file.String(), false); !slices.EqualFunc(got, want, isSameOrRejected) {
		t.Errorf("without multiline, %d rows of %d, or different ones", len(got), len(want))
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	const count = 60 << 10
	line := "1," + strings.Repeat("x", 1021) + "\n"
	text := func() string { return "a,b\n0,\"never closed\n" + strings.Repeat(line, count-1) }
	rows := func() (rows [][]string) {
		for i := range count {
			rows = append(rows, []string{"1", fmt.Sprint(i, line)})
		}
		return rows
	}
	fixed := filetest.Source(t, "format = \"fixed\"\nheader = true", column("a", `"1"`), column("b", `"1023"`))
	for name, c := range map[string]struct {
		table   *model.Table
		content func() string
	}{
		"csv":           {filetest.Source(t, "", ab...), text},
		"zip":           {filetest.Source(t, "", ab...), func() string { return filetest.Zip(t, "a.csv", text()) }},
		"gzipped fixed": {fixed, func() string { return filetest.Gzip(t, text()) }},
		"parquet":       {filetest.Source(t, "", ab...), func() string { return filetest.Parquet(t, ab, rows()) }},
		"xlsx":          {filetest.Source(t, "", ab...), func() string { return filetest.Workbook(t, ab, rows()) }},
	} {
		file, err := os.Open(filetest.Save(t, "large", c.content()))
		require.NoError(t, err)
		var memory runtime.MemStats
		seen := 0
		_, err = ReadRows(file, "", c.table, false, func(Row) error {
			if seen++; seen == count-1000 {
				runtime.GC()
				runtime.GC() // the second one empties the pools of the writers
				runtime.ReadMemStats(&memory)
			}
			return nil
		})
		if err != nil || seen != count || memory.HeapAlloc > 20<<20 {
			t.Errorf("%s: %d rows, %d MB in use, error %v", name, seen, memory.HeapAlloc>>20, err)
		}
		require.NoError(t, file.Close())
	}
}

func TestCSVSpectrum(t *testing.T) {
	dir := testdb.Shared(t, "csv-spectrum")
	files, _ := filepath.Glob(filepath.Join(dir, "csvs", "*.csv"))
	if len(files) == 0 {
		t.Fatal("no files")
	}
	for _, file := range files {
		content, _ := os.ReadFile(file)
		expected, _ := os.ReadFile(filepath.Join(dir, "json", strings.TrimSuffix(filepath.Base(file), "csv")+"json"))
		var want, got []map[string]string
		if err := json.Unmarshal(expected, &want); err != nil {
			t.Fatal(err)
		}
		names := slices.Sorted(maps.Keys(want[0]))
		_, err := ReadRows(bytes.NewReader(content), "", filetest.Source(t, "", names...), false, func(row Row) error {
			values := map[string]string{}
			for i, name := range names {
				values[name] = row.Values[i].String
			}
			got = append(got, values)
			return nil
		})
		if err != nil || !slices.EqualFunc(got, want, maps.Equal) {
			t.Errorf("%s: got %q, want %q, error %v", file, got, want, err)
		}
	}
}
