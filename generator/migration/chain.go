// Package migration keeps the folder metadata/migrations: numbered scripts, and a snapshot of the tables they lead to.
package migration

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Folder is the subfolder of the metadata that holds the chain.
const Folder = "migrations"

const (
	chainFile    = "chain.json"
	snapshotFile = "snapshot.json"
	formerFile   = "undo.json"
)

// Link is a migration and those of its changes that carry a hazard.
type Link struct {
	script.Migration
	Hazardous []diff.Change `json:"hazardous,omitempty"`
}

// Chain is the content of the folder. The zero Chain is that of a project that has never been generated.
type Chain struct {
	Links []Link `json:"migrations"`
	// Seal is the checksum of snapshot.json and undo.json. Every migration changes it, so two branches that add one conflict here.
	Seal string `json:"seal"`
	// TableTemplate identifies the templates that wrote the migrations' CREATE TABLE statements.
	TableTemplate string `json:"tableTemplate,omitempty"`
	// Prefix is the schema prefix under which the migrations create the tables.
	Prefix tsql.Prefix `json:"schemaPrefix,omitempty"`

	snapshot string // the tables after the last migration
	former   string // what the last migration changed, as it was before
}

var scriptName = regexp.MustCompile(`^\d{4,}_.*\.sql$`)

// Read loads and verifies the chain in a metadata folder. Display is that folder's name in messages.
func Read(metadata fs.FS, display string) (*Chain, error) {
	folder, err := fs.Sub(metadata, Folder)
	if err != nil {
		return nil, err
	}
	chain := &Chain{}
	if err := chain.read(folder); err != nil {
		return nil, fmt.Errorf("%s/%s: %w", display, Folder, err)
	}
	return chain, nil
}

const mergeAdvice = "Take the whole folder from the branch that is deployed, delete your own script, and run `etlgen migrate NAME` again"

func (c *Chain) read(folder fs.FS) error {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var scripts []string
	started := false
	for _, entry := range entries {
		if scriptName.MatchString(entry.Name()) {
			scripts = append(scripts, entry.Name())
		}
		started = started || len(scripts) > 0 || entry.Name() == chainFile || entry.Name() == snapshotFile
	}
	if !started {
		return nil
	}
	if err := c.readRecords(folder); err != nil {
		return err
	}
	for i := range c.Links {
		link := &c.Links[i]
		name := link.Title() + ".sql"
		scripts = slices.DeleteFunc(scripts, func(s string) bool { return s == name })
		if link.Number != i+1 {
			return fmt.Errorf("%s lists %s at position %d: two branches each added a migration. %s", chainFile, name, i+1, mergeAdvice)
		}
		if link.SQL, err = readFile(folder, name); err != nil {
			return err
		}
		if script.Checksum(link.SQL) != link.Checksum {
			return fmt.Errorf("%s has been edited. Restore it from version control, and record a change with `etlgen migrate NAME`", name)
		}
	}
	if len(scripts) > 0 {
		return fmt.Errorf("%s is not in %s: it comes from another branch or was written by hand. %s", scripts[0], chainFile, mergeAdvice)
	}
	return nil
}

func (c *Chain) readRecords(folder fs.FS) error {
	text, err := readFile(folder, chainFile)
	if err != nil {
		return err
	}
	if strings.Contains(text, "\n<<<<<<< ") {
		return fmt.Errorf("%s has a merge conflict: two branches each added a migration. %s", chainFile, mergeAdvice)
	}
	if err := json.Unmarshal([]byte(text), c); err != nil {
		return fmt.Errorf("%s is damaged (%w). Restore it from version control", chainFile, err)
	}
	if c.snapshot, err = readFile(folder, snapshotFile); err != nil {
		return err
	}
	if len(c.Links) > 1 {
		if c.former, err = readFile(folder, formerFile); err != nil {
			return err
		}
	}
	if len(c.Links) == 0 || c.Seal != c.seal() {
		return fmt.Errorf("%s and %s do not belong to the last migration of %s: they were edited, or merged from two branches. %s",
			snapshotFile, formerFile, chainFile, mergeAdvice)
	}
	return nil
}

func (c *Chain) seal() string {
	return script.Checksum(c.Links[len(c.Links)-1].Checksum + script.Checksum(c.snapshot) + script.Checksum(c.former))
}

func readFile(folder fs.FS, name string) (string, error) {
	content, err := fs.ReadFile(folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s is missing. Restore it from version control", name)
	}
	return script.Clean(string(content)), err
}

// VerifyPrefix fails if the migrations were written under another schema prefix.
func (c *Chain) VerifyPrefix(prefix tsql.Prefix) error {
	if len(c.Links) == 0 || prefix == c.Prefix {
		return nil
	}
	return fmt.Errorf("the project has %s, but its migrations were written with %s, and no migration moves tables to other schemas. "+
		"Restore the setting. Or delete the folder %s of the metadata and run `etlgen generate`: that starts a new project, "+
		"which is deployed beside the old one and has none of its history", prefix.Setting(), c.Prefix.Setting(), Folder)
}

// Migrations is the chain as deploy.sql needs it.
func (c *Chain) Migrations() []script.Migration {
	return slice.Map(c.Links, func(link Link) script.Migration { return link.Migration })
}

// Files is what must be written to the folder after Append, in that order.
func (c *Chain) Files() ([]script.File, error) {
	records, err := json.MarshalIndent(c, "", "  ")
	last := c.Links[len(c.Links)-1]
	files := []script.File{{Path: last.Title() + ".sql", Text: script.Marked(last.SQL)}, {Path: snapshotFile, Text: c.snapshot}}
	if c.former != "" {
		files = append(files, script.File{Path: formerFile, Text: c.former})
	}
	return append(files, script.File{Path: chainFile, Text: string(records) + "\n"}), err
}
