package ingest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
)

// Arrival is a file that waits to be delivered to a source.
type Arrival struct {
	Table *model.Table
	Path  string
}

// Inbox lists the files of dir that match a source's `files` and have not been taken, by source and then by name.
// A file counts as taken when the last delivery of that name had its content, whatever became of that delivery:
// one that was discarded or superseded must not come back.
func Inbox(ctx context.Context, pool *sql.DB, dir string, tables []*model.Table) ([]Arrival, error) {
	names, err := inboxNames(dir)
	if err != nil {
		return nil, err
	}
	var arrivals []Arrival
	for _, t := range fileOwners(tables) {
		taken, err := takenFiles(ctx, pool, t)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if !matches(t, name) {
				continue
			}
			file := filepath.Join(dir, name)
			if same, err := hasContent(file, taken[strings.ToLower(name)]); err != nil {
				return nil, err
			} else if !same {
				arrivals = append(arrivals, Arrival{t, file})
			}
		}
	}
	return arrivals, nil
}

// Holds reports the first file of dir that matches a source's `files`, taken or not. It is empty if there is none.
func Holds(dir string, t *model.Table) (string, error) {
	names, err := inboxNames(dir)
	if i := slices.IndexFunc(names, func(name string) bool { return matches(t, name) }); i >= 0 {
		return names[i], nil
	}
	return "", err
}

func matches(t *model.Table, name string) bool {
	matched, _ := path.Match(strings.ToLower(t.Source.Files), strings.ToLower(name)) // the model has checked the pattern
	return matched
}

// fileOwners replaces sources that share a document by its owner.
func fileOwners(tables []*model.Table) []*model.Table {
	var owners []*model.Table
	for _, t := range tables {
		if t.Source.Document != nil {
			t = t.Source.Document
		}
		if t.Source.Files != "" && !slices.Contains(owners, t) {
			owners = append(owners, t)
		}
	}
	return owners
}

// inboxNames sorts as a file manager does, part2 before part10, and leaves out lock files and hidden ones.
func inboxNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the inbox: %w", err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, "~$") && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, collate.New(language.Und, collate.Numeric, collate.IgnoreCase).CompareString)
	return names, nil
}

// takenFiles maps each file name, in lower case, to the hashes last delivered under its spellings.
func takenFiles(ctx context.Context, pool *sql.DB, t *model.Table) (map[string]map[string][]byte, error) {
	type file struct {
		name string
		hash []byte
	}
	files, err := db.Select(ctx, pool, func(f *file) []any { return []any{&f.name, &f.hash} }, `
SELECT [FileName], [FileHash] FROM [etl].[Delivery]
WHERE [TableName] = @p1 AND [FileName] IS NOT NULL AND [FileHash] IS NOT NULL
ORDER BY [DeliveryId];`, t.ID())
	taken := map[string]map[string][]byte{}
	for _, f := range files {
		folded := strings.ToLower(f.name)
		if taken[folded] == nil {
			taken[folded] = map[string][]byte{}
		}
		taken[folded][f.name] = f.hash
	}
	return taken, err
}

func hasContent(path string, hashes map[string][]byte) (bool, error) {
	if len(hashes) == 0 {
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	content := sha256.New()
	if _, err := io.Copy(content, file); err != nil {
		return false, err
	}
	for _, hash := range hashes {
		if bytes.Equal(hash, content.Sum(nil)) {
			return true, nil
		}
	}
	return false, nil
}
