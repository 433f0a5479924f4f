package cases

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/ingest"
)

// goLine is a batch separator as people type it.
var goLine = regexp.MustCompile(`(?im)^[ \t]*GO[ \t]*(--.*)?$`)

// execute runs the user's SQL files.
func (t *caseRun) execute(ctx context.Context, files []string) error {
	for _, file := range slice.Map(files, t.path) {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		text, err := ingest.DecodeText(content, "")
		text = t.values.Expand(script.Clean(text))
		if err = cmp.Or(err, t.confineScript(text)); err == nil {
			_, err = db.RunScript(ctx, t.database.DB, script.Batches(goLine.ReplaceAllString(text, "GO")))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

func (r *Runner) path(file string) string { return filepath.Join(r.Metadata, filepath.FromSlash(file)) }
