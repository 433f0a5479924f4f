package ingest

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

func TestArchives(t *testing.T) {
	const one, two, limit = "a,b\n1,x\n", "b;a\ny;2\n", "max_unpacked_mb = 1"
	columns := []string{"a", column("file", `"#file"`)}
	mixed := filetest.Zip(t, "in/", "", "in/p1.csv", one, "__MACOSX/in/._p1.csv", "\x00", "readme.txt", "Hello", "P2.CSV", two)
	both := []string{"2: 1|p1.csv", "2: 2|P2.CSV"}
	half := one + strings.Repeat("\n", 600<<10)
	whole := filetest.Gzip(t, one)
	runCases(t, map[string]readCase{
		"gzip":            {"", ab, whole, []string{"2: 1|x"}},
		"joined gzips":    {"", ab, whole + filetest.Gzip(t, "b,a\ny,2\n"), []string{"2: 1|x", "4: 2|y"}},
		"cut gzip":        {"", ab, whole[:len(whole)-4], []string{"error: damaged or not completely written"}},
		"gzipped fixed":   {`format = "fixed"`, []string{column("a", `"2-3"`)}, filetest.Gzip(t, "123\n"), []string{"1: 23"}},
		"zipped workbook": {"", []string{"a"}, filetest.Zip(t, "b.xlsx", workbookWith(t, "<row><c><v>7</v></c></row>")), []string{"2: 7"}},
		"gzip in a zip":   {"", columns, filetest.Zip(t, "p.csv.gz", whole), []string{"2: 1|p.csv"}},
		"members":         {`members = "*.csv"`, columns, mixed, both},
		"files":           {`files = "p*"`, columns, mixed, both},
		"all members":     {`files = "p*.zip"`, columns, mixed, []string{both[0], "error: readme.txt: no header row found"}},
		"no member":       {`members = "*.tsv"`, ab, mixed, []string{`error: it has "in/p1.csv", "readme.txt", "P2.CSV"`}},
		"Windows' files":  {"", ab, filetest.Zip(t, "Thumbs.db", "\xD0\xCF\x11\xE0", "x/desktop.ini", "[a]", "p.csv", one), []string{"2: 1|x"}},
		"empty zip":       {"", ab, filetest.Zip(t), []string{"error: the archive holds no file"}},
		"large gzip":      {limit, ab, filetest.Gzip(t, half+half), []string{"error: the limit of 1 MB"}},
		"large zip":       {limit, ab, filetest.Zip(t, "1.csv", half, "2.csv", half), []string{"error: the limit of 1 MB"}},
		"large in layers": {
			limit, ab, filetest.Zip(t, "1.gz", filetest.Gzip(t, half), "2.gz", filetest.Gzip(t, half)),
			[]string{"2: 1|x", "error: the limit of 1 MB"},
		},
		"endless layers": {"", ab, filetest.Gzip(t, filetest.Gzip(t, filetest.Gzip(t, whole))), []string{"error: more than 3 levels deep"}},
		"tar":            {"", ab, filetest.Gzip(t, strings.Repeat("\x00", 257)+"ustar\x0000"), []string{"error: this is a tar archive"}},
		"other office":   {"", ab, filetest.Zip(t, "[Content_Types].xml", "", "xl/workbook.bin", ""), []string{"error: not an .xlsx workbook"}},
	})
}

func TestAnUnknownCompressionIsNamed(t *testing.T) {
	for method, name := range map[uint16]string{9: "Deflate64", 12: "bzip2", 14: "LZMA", 77: "method 77"} {
		for _, member := range []string{"a.csv", workbookPart} {
			var packed bytes.Buffer
			w := zip.NewWriter(&packed)
			_, err := w.CreateRaw(&zip.FileHeader{Name: member, Method: method})
			require.NoError(t, err)
			require.NoError(t, w.Close())
			expect(t, read(filetest.Source(t, "", "a"), packed.String(), false), "error: compressed with "+name+"; pack it with Deflate")
		}
	}
}

func TestAnArchiveMayComeThroughAPipe(t *testing.T) {
	var parts []string
	pipe := iotest.HalfReader(strings.NewReader(filetest.Zip(t, "x/1.csv", "a\n1\n", "2.csv", "a\n2\n")))
	_, err := ReadRows(pipe, "in.zip", filetest.Source(t, "", "a"), false, func(row Row) error {
		parts = append(parts, row.Part+" "+row.Values[0].String)
		return nil
	})
	require.NoError(t, err)
	require.Equal(t, []string{"x/1.csv 1", "2.csv 2"}, parts)
}

func TestSpoolMovesToAFile(t *testing.T) {
	s := &spool{}
	defer s.close()
	for _, piece := range []string{"start", strings.Repeat(".", spoolMemory), "end"} {
		_, err := io.WriteString(s, piece)
		require.NoError(t, err)
	}
	require.Nil(t, s.memory)
	all, err := io.ReadAll(io.NewSectionReader(s, 0, s.size))
	require.NoError(t, err)
	require.Equal(t, "startend", strings.ReplaceAll(string(all), ".", ""))
	require.Len(t, all, spoolMemory+len("startend"))
}
