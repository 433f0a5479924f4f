package laws

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// project is what a user sets up, and what the laws compare.
type project struct {
	metadata string
	tables   []string // batches that create and fill the user's own tables
	views    []view
}

// site is a deployed project with its inbox. Its methods are the user's commands. They run in this process and share their
// connections, because a new connection costs seconds on Babelfish.
type site struct {
	*testdb.DB
	t       *testing.T
	project project
	model   *model.Project
	folders generator.Folders
	restore string // the batch that takes the tables back to just after the deploy

	defaults []string // the first lines of that section

	inbox   string
	clock   time.Time // when the last file was written
	journal []string
}

// newSite deploys a project to a database that lives as long as owner. The given lines join the [defaults] of all its versions.
func newSite(t, owner *testing.T, p project, defaults ...string) *site {
	scratch, drop, err := testdb.Create(t.Context(), testdb.ServerDSN(t), "")
	require.NoError(t, err)
	owner.Cleanup(drop)
	s := &site{DB: scratch, t: t, folders: gentest.Folders(owner), defaults: append([]string{"[defaults]"}, defaults...)}
	for _, batch := range p.tables {
		s.Must(t, batch)
	}
	s.deploy(p, "first")
	s.restore = s.saveTables()
	s.start(t)
	return s
}

// start gives a test the site as it was just after the deploy.
func (s *site) start(t *testing.T) {
	s.t, s.inbox, s.clock, s.journal = t, t.TempDir(), time.Now().Add(-24*time.Hour), nil
	s.Must(t, s.restore)
}

func (s *site) note(format string, args ...any) {
	s.journal = append(s.journal, fmt.Sprintf(format, args...))
}

// noted records how a command has ended.
func (s *site) noted(err error) error {
	if err != nil {
		s.note("    failed: %v", err)
	}
	return err
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("A command has failed, and should not have: %v", err)
	}
}

func (s *site) deploy(p project, migration string) {
	s.project, s.model = p, gentest.Load(s.t, strings.Replace(p.metadata, "[defaults]", strings.Join(s.defaults, "\n"), 1))
	g := gentest.Open(s.t, s.model, s.folders)
	_, err := g.Migrate(generator.Migration{Name: migration, AllowDataLoss: true})
	require.NoError(s.t, err)
	text, err := g.DeployScript()
	require.NoError(s.t, err)
	_, err = db.RunScript(s.t.Context(), s.DB.DB, script.Batches(text))
	require.NoError(s.t, err)
}

func (s *site) migrate(p project, name string) {
	s.note("etlgen migrate %s; etlgen deploy", name)
	s.deploy(p, name)
}

// file is a delivered file.
type file struct{ name, text string }

// write makes a file that is old enough for the inbox to take it at once.
func (s *site) write(dir string, f file) string {
	s.note("%s:\n    %s", f.name, strings.ReplaceAll(strings.TrimSpace(f.text), "\n", "\n    "))
	path := filepath.Join(dir, f.name)
	s.clock = s.clock.Add(time.Second)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(s.t, os.WriteFile(path, []byte(f.text), 0o600))
	require.NoError(s.t, os.Chtimes(path, s.clock, s.clock))
	return path
}

func (s *site) put(files ...file) {
	for _, f := range files {
		s.write(s.inbox, f)
	}
}

func (s *site) remove(files ...file) {
	for _, f := range files {
		s.note("rm %s", f.name)
		require.NoError(s.t, os.Remove(filepath.Join(s.inbox, f.name)))
	}
}

// command is a call of etlgen run.
type command struct {
	tables                       []string
	inbox, replay, accept, retry bool
	asOf                         time.Time
}

func (c command) String() string {
	words := append([]string{"etlgen run"}, c.tables...)
	if c.retry {
		words[0] = "etlgen retry"
	}
	words = append(words, when(c.inbox, "--inbox ."), when(c.replay, "--replay"), when(c.accept, "--accept"),
		when(!c.asOf.IsZero(), "--as-of "+c.asOf.Format(time.DateOnly)))
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// run fails where the command line would exit with 1.
func (s *site) run(c command) error { return s.runOn(s.t.Context(), s.DB.DB, c) }

func (s *site) runOn(ctx context.Context, pool *sql.DB, c command) error {
	s.note("%s", c)
	options := run.Options{Replay: c.replay, Accept: c.accept, Retry: c.retry, AsOf: c.asOf, Parallel: 1}
	if c.inbox {
		options.Inbox, options.Project = s.inbox, s.model
	}
	result, err := run.Execute(ctx, pool, c.tables, options)
	for _, job := range result.Jobs {
		if err == nil && !job.Succeeded() {
			err = fmt.Errorf("%s %s: %s", job.Table, job.Status, job.Message)
		}
	}
	return s.noted(err)
}

func (s *site) correct(source string, f file) error {
	path := s.write(s.t.TempDir(), f)
	s.note("etlgen ingest %s %s --delta", source, f.name)
	shares := []delivery.Share{{Source: s.model.Source(source), Paths: []string{path}}}
	_, err := delivery.Deliver(s.t.Context(), s.DB.DB, shares, delivery.Options{Delta: true}, (*sql.Tx).Commit)
	return s.noted(err)
}

// exec runs a batch, such as the call of a procedure.
func (s *site) exec(format string, args ...any) error {
	s.note(format, args...)
	_, err := testdb.Rows(s.t.Context(), s.DB, fmt.Sprintf(format, args...))
	return s.noted(err)
}

func (s *site) undo(source string) error { return s.exec("EXEC etl.UndoDelivery N'source.%s'", source) }

func (s *site) discard(source string) error {
	return s.exec("EXEC etl.DiscardDelivery N'source.%s'", source)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
