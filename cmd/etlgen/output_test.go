package main

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// The sequences that set the window's title and clear the screen, as a name has them and as they are printed.
const rawName, escapedName = "a\x1b]0;b\a\u009b2J", `a\u001b]0;b\u0007\u009b2J`

// withHostileNames is a folder with a good file, a faulty one and a zip archive whose member cannot be read.
func withHostileNames(t *testing.T) string {
	if runtime.GOOS == "windows" {
		t.Skip("a file's name cannot hold control characters")
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	member, err := archive.Create(rawName + ".csv")
	require.NoError(t, err)
	_, err = member.Write([]byte("PK\x03\x04\x00"))
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	dir := t.TempDir()
	for name, content := range map[string]string{
		rawName + ".csv": "No,Name\n1,Ada\n2,Bo\n3,Cy,surplus\n",
		"packed.zip":     packed.String(),
		"a.toml": `[source."Key Account"]
			delivery = "full"
			key = "No"
			columns = [{ name = "No", type = "int" }, { name = "Name", type = "nvarchar(9)" }]`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func printed(t *testing.T, dir, dsn string, args ...string) string {
	output, _ := operated{dir: dir}.command(t.Context(), dsn, append(args, "--metadata", ".")...).CombinedOutput()
	assert.NotRegexp(t, "[\x1b\a\u009b]", string(output), args)
	return string(output)
}

func TestInferEscapesNames(t *testing.T) {
	dir := withHostileNames(t)
	for _, file := range []string{rawName + ".absent", "packed.zip"} {
		assert.Contains(t, printed(t, dir, "", "infer", file), escapedName)
	}
}

func TestPrintedNamesAreEscapedAndQuoted(t *testing.T) {
	dir, dsn := withHostileNames(t), testdb.New(t).DSN
	printed(t, dir, dsn, "generate")
	printed(t, dir, dsn, "deploy")
	assert.Contains(t, printed(t, dir, dsn, "ingest", "Key Account", "packed.zip"), escapedName)
	assert.Contains(t, printed(t, dir, dsn, "ingest", "Key Account", rawName+".csv"), escapedName)
	assert.Contains(t, printed(t, dir, dsn, "run", "--json"), escapedName)
	assert.Contains(t, printed(t, dir, dsn, "errors", "--export", "to fix.xlsx"), `etlgen ingest "Key Account" "to fix.xlsx" --delta`)
}

func TestAShellReadsAQuotedArgumentBack(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	assert.Equal(t, "fix/Größe-1.xlsx", quoteArgument("fix/Größe-1.xlsx"))
	for _, name := range []string{"Key Account", "O'Größe $(x)", `a"b`, "a`b`", "a;b&c*", `C:\fix\a.xlsx`, `a\\b\`, "#1", "~"} {
		output, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '%s|' "+quoteArgument(name)).Output()
		require.NoError(t, err, name)
		assert.Equal(t, name+"|", string(output))
	}
}

// A command that printed by itself would pass on a name's escape sequences. A progress line needs the terminal, and escapes its text.
func TestAllOutputGoesThroughPackageTerminal(t *testing.T) {
	direct := regexp.MustCompile(`fmt\.Print|os\.Std(out|err)`)
	commands, _ := filepath.Glob("*.go")
	packages, _ := filepath.Glob("../../internal/*/*.go")
	require.NotEmpty(t, packages)
	for _, path := range append(commands, packages...) {
		if strings.HasSuffix(path, "_test.go") || filepath.Base(filepath.Dir(path)) == "terminal" {
			continue
		}
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		for line := range strings.Lines(string(source)) {
			if direct.MatchString(line) && !strings.Contains(line, "Progress") {
				t.Errorf("%s: use terminal.Printf, Println, Stdout or Stderr in: %s", path, strings.TrimSpace(line))
			}
		}
	}
}
