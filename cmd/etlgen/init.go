package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/scaffold"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newInitCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project with a working example",
		Long:  "Writes one source, a delivery and a test case for it, and a JSON Schema for your editor. It overwrites nothing.",
		Example: `  etlgen init
  etlgen init shop`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return initProject(append(args, ".")[0]) },
	}
}

func initProject(dir string) error {
	metadata := filepath.Join(dir, "metadata")
	if entries, _ := os.ReadDir(metadata); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; nothing was written", metadata)
	}
	files, err := scaffold.Project()
	if err != nil {
		return err
	}
	// An existing .gitattributes is kept.
	if _, err := os.Stat(filepath.Join(dir, ".gitattributes")); err == nil {
		delete(files, ".gitattributes")
	}
	if err := files.Write(dir); err != nil {
		return err
	}
	terminal.Printf(`Wrote:
  %s

Next, in that folder:
  etlgen generate            writes the SQL to out/
  etlgen deploy              runs it in the database that ETLGEN_DSN names
  etlgen run --inbox inbox   loads the delivery, two rows of which are bad
  etlgen errors              shows why they were rejected
  etlgen test                runs the test case in a scratch database
`, strings.Join(files.Paths(dir), "\n  "))
	return nil
}
