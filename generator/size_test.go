package generator_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/gentest"
)

// A DBA has to review what is generated.
func TestASmallSourceStaysSmall(t *testing.T) {
	project, folders := gentest.Load(t, `
[source.Item]
delivery = "full"
key = ["Id"]
columns = [{ name = "Id", type = "int" }, { name = "Name", type = "nvarchar(50)" }, { name = "Since", type = "date" }]
`), gentest.Folders(t)
	_, err := gentest.Open(t, project, folders).Generate()
	require.NoError(t, err)
	lines := func(pattern string) (sum int) {
		out := os.DirFS(folders.Out)
		names, err := fs.Glob(out, pattern)
		require.NoError(t, err)
		require.NotEmpty(t, names, pattern)
		for _, name := range names {
			text, err := fs.ReadFile(out, name)
			require.NoError(t, err)
			sum += strings.Count(string(text), "\n")
		}
		t.Log(pattern, sum)
		return sum
	}
	require.LessOrEqual(t, lines("*/*/*Item*.sql"), 480, "lines in the source's own files")
	require.LessOrEqual(t, lines("deploy.sql"), 3000, "lines in deploy.sql")
}
