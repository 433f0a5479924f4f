package cases

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/ingest"
)

// goLine is a batch separator as people type it.
var goLine = regexp.MustCompile(`(?im)^[ \t]*GO[ \t]*(--.*)?$`)

// execute runs the user's SQL files.
func (t *caseRun) execute(ctx context.Context, files []string) error {
	for _, file := range t.paths(files) {
		text, err := readText(file)
		if errors.As(err, &ingest.EncodingError{}) {
			return fmt.Errorf("%s: %w", file, err)
		} else if err != nil {
			return err
		}
		text = t.values.Expand(text)
		if err = t.confineScript(text); err == nil {
			_, err = db.RunScript(ctx, t.database.DB, script.Batches(goLine.ReplaceAllString(text, "GO")))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

func (r *Runner) path(file string) string { return filepath.Join(r.Metadata, filepath.FromSlash(file)) }

func (r *Runner) paths(files []string) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = r.path(file)
	}
	return paths
}

// readText decodes a file by its byte-order mark, else as UTF-8, else as Windows-1252, which Excel and SSMS often write.
func readText(path string) (string, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	encoding := "UTF-8"
	if !utf8.Valid(raw) {
		encoding = "windows-1252"
	}
	text, err := ingest.DecodeText(raw, encoding)
	return script.Clean(text), err
}
