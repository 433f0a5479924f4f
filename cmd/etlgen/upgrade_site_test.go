package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// site is a project folder and its database.
type site struct {
	*testdb.DB
	t   *testing.T
	dir string
	// release is the program that runs the commands until the upgrade. Without one, this version runs them on the test's connection.
	release string
}

// forEachRelease runs a test with the program of each release.
func forEachRelease(t *testing.T, test func(t *testing.T, program string)) {
	testdb.ServerDSN(t)
	for _, release := range testdb.Releases {
		t.Run(string(release), func(t *testing.T) { test(t, release.Program(t)) })
	}
}

// newSite copies a project, and creates the tables of its metadata/crm.sql.
func newSite(t *testing.T, project fs.FS, release string) *site {
	t.Helper()
	s := &site{DB: testdb.New(t), t: t, dir: t.TempDir(), release: release}
	require.NoError(t, os.CopyFS(s.dir, project))
	tables, err := fs.ReadFile(project, "metadata/crm.sql")
	require.NoError(t, err)
	_, err = db.RunScript(t.Context(), s.DB.DB, script.Batches(script.Clean(string(tables))))
	require.NoError(t, err)
	return s
}

// upgrade takes the steps that the changelog gives. They must keep all that is stored, and give the schema of a fresh deploy.
func (s *site) upgrade() {
	s.t.Helper()
	stored := s.snapshot(storedState)
	s.release = ""
	s.etlgen("migrate", "upgrade")
	s.etlgen("deploy")
	s.etlgen("drift", "--exact")
	stored.requireUnchanged()
}

func (s *site) etlgen(args ...string) string {
	s.t.Helper()
	return s.exits(0, args...)
}

// exits runs a command that must end with the given exit code, and returns its output.
func (s *site) exits(code int, args ...string) string {
	s.t.Helper()
	screen, err := os.CreateTemp(s.t.TempDir(), "screen")
	require.NoError(s.t, err)
	defer func() { _ = screen.Close() }()
	var got int
	if s.release == "" {
		got, err = call(s.t.Context(), s.DB, s.dir, screen, screen, args)
		require.NoError(s.t, err)
	} else {
		cmd := exec.CommandContext(s.t.Context(), s.release, args...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, append(os.Environ(), "ETLGEN_DSN="+s.DSN), screen, screen
		require.NoError(s.t, cmd.Start())
		_ = cmd.Wait() // the exit code says it
		got = cmd.ProcessState.ExitCode()
	}
	output, err := os.ReadFile(screen.Name())
	require.NoError(s.t, err)
	require.Equal(s.t, code, got, "%s %s\n%s", cmp.Or(s.release, "etlgen"), strings.Join(args, " "), output)
	return string(output)
}

// write creates a file that is old enough for an inbox to take it at once.
func (s *site) write(name string, lines ...string) {
	s.t.Helper()
	path, past := filepath.Join(s.dir, name), time.Now().Add(-time.Hour)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(s.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	require.NoError(s.t, os.Chtimes(path, past, past))
}

func (s *site) expect(query string, rows ...string) {
	s.t.Helper()
	require.ElementsMatch(s.t, rows, s.Lines(s.t, query), query)
}

// violations lists what `etlgen errors` shows, without the messages, whose wording may change between versions.
func (s *site) violations() (lines []string) {
	s.t.Helper()
	var all []struct {
		Table, BusinessKey, Rule, Column, Value string
		IsWaiting                               bool
	}
	require.NoError(s.t, json.Unmarshal([]byte(s.etlgen("errors", "--rows", "--json")), &all))
	for _, v := range all {
		line := strings.Join([]string{v.Table, v.BusinessKey, v.Rule, v.Column, v.Value}, "|")
		if v.IsWaiting {
			line += "|waits"
		}
		lines = append(lines, line)
	}
	return lines
}

// expectStatus compares the tables for which `etlgen status` shows unfinished work.
func (s *site) expectStatus(want ...string) {
	s.t.Helper()
	var tables []struct {
		Table                                          string
		UnfinishedDelivery                             struct{ State string }
		DeletesHeld, RowsOpen, RowsWaiting, RowsToLoad int
	}
	require.NoError(s.t, json.Unmarshal([]byte(s.etlgen("status", "--json")), &tables))
	var got []string
	for _, t := range tables {
		counts := fmt.Sprintf("%s held=%d open=%d waiting=%d flagged=%d",
			t.UnfinishedDelivery.State, t.DeletesHeld, t.RowsOpen, t.RowsWaiting, t.RowsToLoad)
		if work := slices.DeleteFunc(strings.Fields(counts), func(count string) bool { return strings.HasSuffix(count, "=0") }); len(work) > 0 {
			got = append(got, t.Table+" "+strings.Join(work, " "))
		}
	}
	require.ElementsMatch(s.t, want, got)
}

// requireJobs finds lines in a run's summary: table, status, and the rows read, rejected, new, changed, deleted and loaded.
func requireJobs(t *testing.T, summary string, jobs ...string) {
	t.Helper()
	for _, job := range jobs {
		require.Regexp(t, strings.ReplaceAll(job+" ", " ", " +"), summary)
	}
}
