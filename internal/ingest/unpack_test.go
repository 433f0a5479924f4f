package ingest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

func gzipped(t testing.TB, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, content)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

// zipped takes pairs of a member's name and its content.
func zipped(t testing.TB, pairs ...string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(pairs); i += 2 {
		member, err := w.Create(pairs[i])
		require.NoError(t, err)
		_, err = io.WriteString(member, pairs[i+1])
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return packed.String()
}

func TestArchives(t *testing.T) {
	const one, two, limit = "a,b\n1,x\n", "b;a\ny;2\n", "max_unpacked_mb = 1"
	columns := []string{"a", column("file", `"#file"`)}
	mixed := zipped(t, "in/", "", "in/p1.csv", one, "__MACOSX/in/._p1.csv", "\x00", "readme.txt", "Hello", "P2.CSV", two)
	both := []string{"2: 1|p1.csv", "2: 2|P2.CSV"}
	half := one + strings.Repeat("\n", 600<<10)
	whole := gzipped(t, one)
	runCases(t, map[string]readCase{
		"gzip":            {"", ab, whole, []string{"2: 1|x"}},
		"joined gzips":    {"", ab, whole + gzipped(t, "b,a\ny,2\n"), []string{"2: 1|x", "4: 2|y"}},
		"cut gzip":        {"", ab, whole[:len(whole)-4], []string{"error: damaged or not completely written"}},
		"gzipped fixed":   {`format = "fixed"`, []string{column("a", `"2-3"`)}, gzipped(t, "123\n"), []string{"1: 23"}},
		"zipped workbook": {"", []string{"a"}, zipped(t, "b.xlsx", workbookWith(t, "<row><c><v>7</v></c></row>")), []string{"2: 7"}},
		"gzip in a zip":   {"", columns, zipped(t, "p.csv.gz", whole), []string{"2: 1|p.csv"}},
		"members":         {`members = "*.csv"`, columns, mixed, both},
		"files":           {`files = "p*"`, columns, mixed, both},
		"all members":     {`files = "p*.zip"`, columns, mixed, []string{both[0], "error: readme.txt: no header row found"}},
		"no member":       {`members = "*.tsv"`, ab, mixed, []string{`error: it has "in/p1.csv", "readme.txt", "P2.CSV"`}},
		"Windows' files":  {"", ab, zipped(t, "Thumbs.db", "\xD0\xCF\x11\xE0", "x/desktop.ini", "[a]", "p.csv", one), []string{"2: 1|x"}},
		"empty zip":       {"", ab, zipped(t), []string{"error: the archive holds no file"}},
		"large gzip":      {limit, ab, gzipped(t, half+half), []string{"error: the limit of 1 MB"}},
		"large zip":       {limit, ab, zipped(t, "1.csv", half, "2.csv", half), []string{"error: the limit of 1 MB"}},
		"large in layers": {
			limit, ab, zipped(t, "1.gz", gzipped(t, half), "2.gz", gzipped(t, half)),
			[]string{"2: 1|x", "error: the limit of 1 MB"},
		},
		"endless layers": {"", ab, gzipped(t, gzipped(t, gzipped(t, whole))), []string{"error: more than 3 levels deep"}},
		"tar":            {"", ab, gzipped(t, strings.Repeat("\x00", 257)+"ustar\x0000"), []string{"error: this is a tar archive"}},
		"other office":   {"", ab, zipped(t, "[Content_Types].xml", "", "xl/workbook.bin", ""), []string{"error: not an .xlsx workbook"}},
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
			expect(t, read(source(t, "", "a"), packed.String(), false), "error: compressed with "+name+"; pack it with Deflate")
		}
	}
}

func TestAnArchiveMayComeThroughAPipe(t *testing.T) {
	var parts []string
	pipe := iotest.HalfReader(strings.NewReader(zipped(t, "x/1.csv", "a\n1\n", "2.csv", "a\n2\n")))
	_, err := ReadRows(pipe, "in.zip", source(t, "", "a"), false, func(row Row) error {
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
	content, err := s.finish()
	require.NoError(t, err)
	require.Nil(t, s.memory)
	all, err := io.ReadAll(content)
	require.NoError(t, err)
	require.Equal(t, "startend", strings.ReplaceAll(string(all), ".", ""))
	require.Len(t, all, spoolMemory+len("startend"))
}
