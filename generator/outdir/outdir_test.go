package outdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/script"
)

func TestCompareReadsAFileToItsEnd(t *testing.T) {
	dir := t.TempDir()
	long := strings.Repeat("PRINT 1;\n", 100)
	file := script.File{Path: script.DeployFile, Text: script.Notice + long + "PRINT N'ä';\n"}
	path, text := filepath.Join(dir, file.Path), file.Text
	require.NoError(t, Apply(dir, []Difference{{Missing, file}}))
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	require.True(t, string(written) == script.ByteOrderMark+text, "the text follows a byte-order mark")

	for name, c := range map[string]struct {
		content string
		want    State // empty for no difference
	}{
		"as written":     {string(written), ""},
		"without a mark": {text, ""},
		"with CRLF":      {strings.ReplaceAll(text, "\n", "\r\n"), ""},
		"with one CRLF":  {text[:len(text)-1] + "\r\n", ""},
		"with a lone CR": {text + "\r", Changed},
		"longer":         {text + "\n", Changed},
		"shorter":        {text[:len(text)-1], Changed},
		"another byte":   {text[:200] + "?" + text[200+1:], Changed},
		"empty":          {"", Changed},
		"someone else's": {long, Foreign},
	} {
		require.NoError(t, os.WriteFile(path, []byte(c.content), 0o666))
		got, err := Compare(dir, []script.File{file})
		require.NoError(t, err)
		var state State
		if len(got) > 0 {
			state = got[0].State
		}
		assert.Equal(t, c.want, state, name)
	}
}
