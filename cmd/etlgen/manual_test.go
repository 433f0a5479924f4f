package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// TestManual follows pages of the manual from the top, in an empty folder, as a reader would:
//
//	a block after "... `PATH`:"    is saved as that file
//	a block after "From `PATH`:"   must be an excerpt of that file
//	sh                             its commands must succeed
//	console                        its commands must also print what it shows
//	sql                            is executed, and must give the rows of a table that follows it
//	crontab                        its jobs must send what each later `etlgen status --check` prints, if that fails
//	text, tsql                     is not run
//
// A command that must fail has the comment "# fails". The line that exports ETLGEN_DSN creates an empty database.
// ETLGEN_UPDATE=1 writes what the commands print into the page.
func TestManual(t *testing.T) {
	for _, name := range []string{"README.md", "docs/tutorial.md", "docs/recipes.md"} {
		path, err := filepath.Abs(filepath.Join("../..", name))
		require.NoError(t, err)
		t.Run(filepath.Base(name), func(t *testing.T) {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			t.Chdir(t.TempDir())
			r := &reader{t: t, path: path, page: string(content)}
			blocks := parseBlocks(r.page)
			require.Len(t, blocks, strings.Count(r.page, "\n```")/2, "every block needs a language")
			for _, b := range blocks {
				r.place = fmt.Sprintf("%s:%d", name, b.line)
				r.follow(b)
			}
		})
	}
}

// reader follows one page.
type reader struct {
	t          *testing.T
	path, page string
	place      string // of the current block, for messages
	database   *testdb.DB
	cronJobs   []string
}

func (r *reader) follow(b block) {
	switch {
	case b.excerpt:
		file, err := os.ReadFile(b.path)
		require.NoError(r.t, err, r.place)
		assert.Empty(r.t, missingPart(string(file), b.text), "%s shows these lines, but the file is:\n%s", r.place, file)
	case b.path != "":
		r.save(b.path, b.text)
	case b.language == "sh":
		for line := range strings.Lines(b.text) {
			r.command(line)
		}
	case b.language == "console":
		var session strings.Builder
		for line := range strings.Lines(b.text) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				session.WriteString(line + r.command(command))
			}
		}
		r.compare(b.text, session.String())
	case b.language == "sql":
		r.query(b)
	case b.language == "crontab":
		r.cronJobs = regexp.MustCompile(`(?m)^\d.*`).FindAllString(b.text, -1)
		require.NotEmpty(r.t, r.cronJobs, r.place)
	case b.language != "text" && b.language != "tsql":
		r.t.Errorf("%s: the line before this block must name its file", r.place)
	}
}

func (r *reader) save(path, text string) {
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o600))
	// The inbox would wait for a file that has only just been written.
	require.NoError(r.t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)))
}

func (r *reader) query(b block) {
	var table strings.Builder
	for _, batch := range script.Batches(b.text) {
		rows, err := testdb.Rows(r.t.Context(), r.database, batch)
		require.NoError(r.t, err, r.place)
		for _, row := range rows {
			table.WriteString("| " + strings.ReplaceAll(row, "|", " | ") + " |\n")
		}
	}
	assert.Equal(r.t, b.table, table.String(), r.place)
}

// command runs a line and returns what it printed.
func (r *reader) command(line string) string {
	line, comment, _ := strings.Cut(strings.TrimSpace(line), " # ")
	line, file, redirected := strings.Cut(line, " > ")
	words := strings.Fields(line)
	switch {
	case words[0] == "etlgen":
		output, exitCode := r.etlgen(words[1:])
		require.Equal(r.t, comment == "fails", exitCode != 0, "%s: %s\n%s", r.place, line, output)
		if strings.TrimSpace(line) == "etlgen status --check" {
			r.runCronJobs(output, exitCode != 0)
		}
		if !redirected {
			return output
		}
		r.save(strings.TrimSpace(file), output)
	case words[0] == "cd":
		r.t.Chdir(words[1])
	case strings.HasPrefix(line, "export ETLGEN_DSN="):
		r.database = testdb.New(r.t)
	case words[0] != "make" && words[0] != "go": // these build and test etlgen itself
		r.t.Fatalf("%s: cannot run %q", r.place, line)
	}
	return ""
}

func (r *reader) etlgen(args []string) (output string, exitCode int) {
	screen, err := os.Create(filepath.Join(r.t.TempDir(), "screen"))
	require.NoError(r.t, err)
	exitCode, err = call(r.t.Context(), r.database, ".", screen, screen, args)
	require.NoError(r.t, errors.Join(err, screen.Close()))
	printed, err := os.ReadFile(screen.Name())
	require.NoError(r.t, err)
	return string(printed), exitCode
}

// runCronJobs runs the commands of the crontab in a shell, where stand-ins for mail and curl print what they would send.
func (r *reader) runCronJobs(check string, mustSend bool) {
	const standIns = "mail() { echo sent; cat; }; curl() { echo sent; cat; }; "
	want := ""
	if mustSend {
		want = "sent\n" + check
	}
	for _, job := range r.cronJobs {
		require.NotContains(r.t, job, "%", "cron ends a command there")
		shell := exec.CommandContext(r.t.Context(), "sh", "-c", standIns+strings.SplitN(job, " ", 6)[5])
		shell.Env = append(os.Environ(), "ETLGEN_DSN="+r.database.DSN)
		sent, err := shell.CombinedOutput()
		require.NoError(r.t, err, "%s\n%s", job, sent)
		assert.Equal(r.t, want, string(sent), job)
	}
}

func (r *reader) compare(shown, printed string) {
	switch {
	case stable(shown) == stable(printed):
	case os.Getenv("ETLGEN_UPDATE") == "1":
		r.page = strings.Replace(r.page, "```console\n"+shown+"```", "```console\n"+printed+"```", 1)
		require.NoError(r.t, os.WriteFile(r.path, []byte(r.page), 0o600))
	default:
		assert.Equal(r.t, shown, printed, r.place)
	}
}
