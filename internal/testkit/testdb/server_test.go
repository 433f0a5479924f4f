package testdb

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// onlyProgram leaves one shell script on the PATH. The function that it returns reads the calls of that script so far.
func onlyProgram(t *testing.T, name, script string) (calls func() string) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho \"$*\" >> \"$0.calls\"\n"+script), 0o700))
	return func() string {
		text, err := os.ReadFile(filepath.Join(dir, name+".calls"))
		require.NoError(t, err)
		return string(text)
	}
}

func TestContainerListensOnLoopbackUntilItIsStopped(t *testing.T) {
	calls := onlyProgram(t, "docker", `case $1 in
		run) echo "password $MSSQL_SA_PASSWORD" >> "$0.calls";;
		port) echo 127.0.0.1:4711;;
		logs) [ -e "$0.asked" ] && echo 'spid8s Recovery is complete.'; : > "$0.asked";;
	esac`)
	dsn, stop, err := StartContainer(t.Context())
	require.NoError(t, err)
	started := regexp.MustCompile(`run --detach --name (\S+) .*--publish 127\.0\.0\.1::1433 .*\npassword (\S+)`).FindStringSubmatch(calls())
	require.NotNil(t, started, calls())
	assert.Equal(t, "sqlserver://sa:"+started[2]+"@127.0.0.1:4711?encrypt=disable", dsn)
	assert.Regexp(t, `(?s)\nlogs .*\nlogs \S+\n$`, calls(), "it waits for the recovery")
	stop()
	assert.Contains(t, calls(), "rm --force --volumes "+started[1])
}

func TestContainerThatEndsShowsItsLogAndIsRemoved(t *testing.T) {
	calls := onlyProgram(t, "docker", `case $1 in port) exit 1;; logs) echo 'needs 2000 megabytes' >&2;; esac`)
	_, _, err := StartContainer(t.Context())
	require.ErrorContains(t, err, "needs 2000 megabytes")
	assert.Contains(t, calls(), "rm --force")
}

func TestDockerWithoutAnEngineIsNoServer(t *testing.T) {
	onlyProgram(t, "docker", "exit 1")
	_, _, err := StartContainer(t.Context())
	assert.ErrorIs(t, err, ErrNoServer)
}
