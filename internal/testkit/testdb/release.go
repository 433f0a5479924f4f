package testdb

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Release is the commit of a version whose databases, hashes and migrations every later version must take over.
type Release string

// The releases so far.
const (
	FirstRelease  Release = "7e158cb"
	SecondRelease Release = "c8f16ce"
)

// Releases lists them from the oldest.
var Releases = []Release{FirstRelease, SecondRelease}

// Require skips the test if the clone lacks the release's commit, as a shallow one does.
func (r Release) Require(t T) {
	t.Helper()
	if exec.Command("git", "-C", Root(), "cat-file", "-e", string(r)).Run() != nil {
		t.Skip("needs commit " + r + " in the clone")
	}
}

// Program returns the path of the release's program.
func (r Release) Program(t T) string {
	t.Helper()
	r.Require(t)
	program, err := r.build()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// build builds the release from its commit, once, into the user's cache folder.
func (r Release) build() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	program := filepath.Join(cache, "etlgen", string(r), "etlgen-release.exe")
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	archive, err := exec.Command("git", "-C", Root(), "archive", "--format=zip", string(r)).Output()
	if err != nil {
		return "", err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", err
	}
	source, err := os.MkdirTemp("", "etlgen-release")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(source) }()
	if err := os.CopyFS(source, files); err != nil {
		return "", err
	}
	if output, err := exec.Command("go", "build", "-C", source, "-o", program, "./cmd/etlgen").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the release: %w\n%s", err, output)
	}
	return program, nil
}

// Root is the folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}
