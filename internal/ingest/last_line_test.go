package ingest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

func TestLastLine(t *testing.T) {
	const ended, unended = "a,b\n1,x\n", "a,b\n1,x"
	for name, c := range map[string]struct {
		files []string
		want  LastLine
	}{
		"LF":              {[]string{ended}, LastLineEnded},
		"CR":              {[]string{"a,b\r1,x\r"}, LastLineEnded},
		"Ctrl-Z":          {[]string{ended + "\x1A"}, LastLineEnded},
		"UTF-16":          {[]string{"\xFF\xFEa\x00\n\x00"}, LastLineEnded},
		"cut":             {[]string{unended}, LastLineUnended},
		"long":            {[]string{ended + strings.Repeat("2,y\n", 200_000)}, LastLineEnded},
		"long and cut":    {[]string{ended + strings.Repeat("2,y\n", 200_000) + "3,"}, LastLineUnended},
		"gzip":            {[]string{filetest.Gzip(t, unended)}, LastLineUnended},
		"one of a zip":    {[]string{filetest.Zip(t, "1.csv", unended, "2.csv", ended)}, LastLineUnended},
		"one of two":      {[]string{unended, ended}, LastLineUnended},
		"workbook":        {[]string{workbookWith(t, "")}, LastLineUnknown},
		"text and others": {[]string{ended, workbookWith(t, "")}, LastLineEnded},
	} {
		var got LastLine
		for _, content := range c.files {
			ending, err := ReadRows(strings.NewReader(content), "in", filetest.Source(t, "", "a"), false, func(Row) error { return nil })
			require.NoError(t, err, name)
			got = max(got, ending.LastLine)
		}
		require.Equal(t, c.want, got, name)
	}
	fixed := filetest.Source(t, `format = "fixed"`, column("a", `"1-2"`))
	ending, err := ReadRows(strings.NewReader("ab\ncd"), "in", fixed, false, func(Row) error { return nil })
	require.NoError(t, err)
	require.Equal(t, LastLineUnended, ending.LastLine)
}
