package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func execute(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s %v: %s", program, args, output)
	return string(output)
}

func requireLong(t *testing.T) {
	if os.Getenv("ETLGEN_LONG") != "1" {
		t.Skip("builds etlgen anew; set ETLGEN_LONG=1")
	}
	t.Chdir("../../..")
}

// worksAnywhere starts a project in a folder that has nothing of the repository.
func worksAnywhere(t *testing.T, etlgen string) {
	dir := t.TempDir()
	execute(t, dir, etlgen, "init")
	execute(t, dir, etlgen, "generate")
	assert.FileExists(t, filepath.Join(dir, "out", "deploy.sql"))
	assert.Contains(t, execute(t, dir, etlgen, "report", "--no-database"), "Wrote report.html")
}

func TestBinaryOfAnArchive(t *testing.T) {
	requireLong(t)
	to := t.TempDir()
	require.NoError(t, dist("v9.9.9", to, []string{runtime.GOOS + "/" + runtime.GOARCH}))
	archives, err := filepath.Glob(filepath.Join(to, "etlgen_*"))
	require.NoError(t, err)
	require.Len(t, archives, 1)
	execute(t, to, "tar", "-xf", archives[0])
	etlgen := filepath.Join(to, "etlgen_v9.9.9_"+runtime.GOOS+"_"+runtime.GOARCH, "etlgen")
	assert.Equal(t, "etlgen version v9.9.9\n", execute(t, to, etlgen, "--version"))
	worksAnywhere(t, etlgen)
}

func TestBinaryInstalledFromAClone(t *testing.T) {
	requireLong(t)
	repository, err := os.Getwd()
	require.NoError(t, err)
	clone, bin := filepath.Join(t.TempDir(), "clone"), t.TempDir()
	execute(t, bin, "git", "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(repository), clone)
	t.Setenv("GOBIN", bin)
	execute(t, clone, "go", "install", "./cmd/etlgen")
	require.NoError(t, os.RemoveAll(clone))
	worksAnywhere(t, filepath.Join(bin, "etlgen"))
}

func TestZipHoldsTheFiles(t *testing.T) {
	var packed bytes.Buffer
	require.NoError(t, writeZip(&packed, fstest.MapFS{"etlgen_v1/etlgen.exe": {Data: []byte("MZ")}}))
	files, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	require.NoError(t, err)
	content, err := fs.ReadFile(files, "etlgen_v1/etlgen.exe")
	require.NoError(t, err)
	assert.Equal(t, "MZ", string(content))
}

func TestLinksOfTheManualStayInTheArchive(t *testing.T) {
	t.Chdir("../../..")
	folder := t.TempDir()
	require.NoError(t, copyManual(folder))
	files, link, links := os.DirFS(folder), regexp.MustCompile(`\]\(([\w./-]+)[)#]`), 0
	require.NoError(t, fs.WalkDir(files, ".", func(page string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(page) != ".md" {
			return err
		}
		text, err := fs.ReadFile(files, page)
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			_, err := fs.Stat(files, path.Join(path.Dir(page), match[1]))
			assert.NoError(t, err, "%s links to %s", page, match[1])
			links++
		}
		return err
	}))
	assert.Greater(t, links, 50)
}
