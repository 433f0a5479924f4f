package ingest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

func TestAWrongEncodingIsNamed(t *testing.T) {
	const legacy, isUTF8, isUTF16 = `encoding = "windows-1252"`, "is UTF-8, not windows-1252", `encoding = "utf-16le"`
	filler := strings.Repeat("1,plain text\n", 50_000)
	unmarked, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("ü,b\n1,München 还\n")
	require.NoError(t, err)
	for name, c := range map[string]struct{ settings, column, content, want string }{
		"UTF-8":                 {legacy, "a", "a,b\n1,München\n", isUTF8},
		"UTF-8 at the end":      {legacy, "a", "a,b\n" + filler + "1,München\n", isUTF8},
		"UTF-8 at the start":    {legacy, "a", "a,b\n1,München\n" + filler, isUTF8},
		"UTF-8 in the header":   {legacy, "ü", "ü,b\n" + filler, isUTF8},
		"UTF-8, undefined byte": {legacy, "a", "a,b\n1,Ávila\n" + filler, isUTF8},
		"UTF-8, cut":            {legacy, "a", "a,b\n1,München\n2,K\xC3", isUTF8},
		"cut":                   {"", "a", "a,b\n1,München\n2,K\xC3", "cut off inside a character on line 3"},
		"UTF-16":                {"", "ü", unmarked, isUTF16},
		"UTF-16 as legacy":      {legacy, "ü", unmarked, isUTF16},
		"UTF-32":                {"", "a", "\xFF\xFE\x00\x00a\x00\x00\x00", "UTF-32"},

		"legacy":                     {legacy, "a", "a,b\n1,M\xFCnchen\n", ""},
		"legacy, ends in an accent":  {legacy, "a", "a,b\n1,Caf\xE9", ""},
		"legacy, one garbled value":  {legacy, "a", "a,b\n1,München\n" + filler + "2,K\xF6ln\n", ""},
		"ASCII":                      {legacy, "a", "a,b\n" + filler, ""},
		"UTF-16, declared":           {isUTF16, "ü", unmarked, ""},
		"UTF-16 that could be UTF-8": {isUTF16, "a", "a\x00\n\x00\xD8\x8F", ""},
	} {
		_, err := ReadRows(strings.NewReader(c.content), "f", filetest.Source(t, c.settings, c.column), false, func(Row) error { return nil })
		if c.want == "" && err != nil || c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	_, err = NewFile("f", strings.NewReader(`["München"]`)).Documents(model.JSON, "windows-1252")
	require.ErrorContains(t, err, isUTF8)
	_, err = NewFile("f", strings.NewReader("[\x00]\x00")).Documents(model.JSON, "")
	require.ErrorContains(t, err, isUTF16)
}
