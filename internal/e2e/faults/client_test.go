package faults

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "etlgen"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	m.Run()
}

var program = sync.OnceValues(func() (string, error) {
	path := filepath.Join(buildDir, "etlgen.exe")
	if output, err := exec.Command("go", "build", "-o", path, "../../../cmd/etlgen").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// etlgen runs the command line in a project's folder. The process is killed when ctx ends.
func etlgen(ctx context.Context, dir, dsn string, args ...string) error {
	path, err := program()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ETLGEN_DSN="+dsn)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("etlgen %s: %w: %s", args[0], err, output)
	}
	return nil
}

// command is one call of etlgen, as its arguments and as what they do on a pool.
type command struct {
	args []string
	on   func(context.Context, *sql.DB) error
}

func deployCommand(dir string) command {
	return command{[]string{"deploy"}, func(ctx context.Context, pool *sql.DB) error {
		text, err := os.ReadFile(filepath.Join(dir, "out", script.DeployFile))
		if err == nil {
			_, err = db.RunScript(ctx, pool, script.Batches(string(text)))
		}
		return err
	}}
}

func inboxCommand(project *model.Project, inbox string, options run.Options) command {
	args := []string{"run", "--inbox", inbox, "--as-of", options.AsOf.Format(time.RFC3339)}
	if options.Replay {
		args = append(args[:3], "--replay")
	}
	options.Inbox, options.Project = inbox, project
	return runCommand(args, nil, options)
}

// runCommand runs the named tables, or all, and fails if one of their jobs does.
func runCommand(args, names []string, options run.Options) command {
	return command{args, func(ctx context.Context, pool *sql.DB) error {
		result, err := run.Execute(ctx, pool, names, options)
		for _, job := range result.Jobs {
			if !job.Succeeded() {
				return fmt.Errorf("%s %s: %s", job.Table, job.Status, job.Message)
			}
		}
		return err
	}}
}

func undoCommand(source string) command {
	return command{[]string{"undo", source}, func(ctx context.Context, pool *sql.DB) error {
		_, err := delivery.Undo(ctx, pool, source, false)
		return err
	}}
}

func previewCommand(source *model.Table, path string) command {
	return command{[]string{"preview", source.Name, path}, func(ctx context.Context, pool *sql.DB) error {
		shares := []delivery.Share{{Source: source, Paths: []string{path}}}
		_, err := run.PreviewFiles(ctx, pool, shares, delivery.Options{}, run.PreviewOptions{Examples: 1})
		return err
	}}
}

// start does work in the background.
func start(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return done
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// eventually waits for what another connection is about to do.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for " + what)
		}
	}
}
