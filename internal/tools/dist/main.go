// Command dist builds a release archive for each platform that it is given, such as linux/amd64, and their checksums.
// It runs in the root of the repository.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	version, to := flag.String("version", "dev", "what --version prints"), flag.String("to", "dist", "the folder of the archives")
	flag.Parse()
	log.SetFlags(0)
	if err := dist(*version, *to, flag.Args()); err != nil {
		log.Fatal("dist: ", err)
	}
}

func dist(version, to string, platforms []string) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, content, err := archive(version, platform)
		if err == nil {
			err = os.WriteFile(filepath.Join(to, name), content, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Println(filepath.Join(to, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(filepath.Join(to, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// archive holds one folder, with the binary, the manual and its examples.
func archive(version, platform string) (name string, content []byte, err error) {
	system, processor, _ := strings.Cut(platform, "/")
	stage, err := os.MkdirTemp("", "etlgen-dist")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name = strings.Join([]string{"etlgen", version, system, processor}, "_")
	folder := filepath.Join(stage, name)
	if err := copyManual(folder); err != nil {
		return "", nil, err
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", folder, "./cmd/etlgen")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if system == "windows" {
		name, err = name+".zip", writeZip(&packed, os.DirFS(stage))
	} else {
		name, err = name+".tar.gz", writeTarGz(&packed, os.DirFS(stage))
	}
	return name, packed.Bytes(), err
}

// copyManual copies the pages, and the example projects that they link to.
func copyManual(folder string) (err error) {
	for _, name := range []string{"docs", "examples", "metadata"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(folder, name), os.DirFS(name)))
	}
	for _, pattern := range []string{"README*", "CHANGELOG*", "LICENSE*"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			text, readErr := os.ReadFile(name)
			err = errors.Join(err, readErr, os.WriteFile(filepath.Join(folder, name), text, 0o666))
		}
	}
	return err
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func writeTarGz(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}
