package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/infer"
	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/terminal"
)

type inferOptions struct {
	name, table string
	target      bool
	source      model.Source
}

func newInferCommand(a *app) *cobra.Command {
	var o inferOptions
	cmd := &cobra.Command{
		Use:   "infer {FILE... | FOLDER | --table TABLE}",
		Short: "Propose metadata from files or a table",
		Long: "Prints the TOML of a source, proposed from one or more of its files, or of a source or target, proposed from a table.\n" +
			"It reads CSV, fixed-width, xlsx, Parquet, JSON and XML files, also inside .gz or .zip archives.\n" +
			"For an archive, folder or workbook of several tables, it prints a set.",
		Example: `  etlgen infer customers.csv --name Customer > metadata/customer.toml
  etlgen infer stock_20240301.csv stock_20240302.csv
  etlgen infer export.csv --encoding windows-1252
  etlgen infer --table crm.Contact --target`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var proposal fmt.Stringer
			switch {
			case len(args) > 0 && o.table == "" && !o.target:
				proposal, err = o.fromFiles(expandPatterns(args))
			case len(args) == 0 && o.table != "":
				proposal, err = o.fromTable(cmd.Context(), a)
			default:
				err = usageError("give either files, or --table with or without --target")
			}
			if err == nil {
				terminal.Printf("%s", proposal)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.name, "name", "", "name of the source or target (default: the name of the file or table)")
	flags.StringVar(&o.table, "table", "", "table, view or synonym to read instead of a file")
	flags.BoolVar(&o.target, "target", false, "propose a target that loads the table")
	flags.StringVar(&o.source.Encoding, "encoding", "", "encoding of a file without a byte-order mark (default UTF-8)")
	flags.StringVar(&o.source.Separator, "separator", "", "separator of a CSV file, if not a comma, semicolon, tab or bar")
	flags.StringVar(&o.source.Sheet, "sheet", "", "worksheet, or a pattern for several (default: the first with a table)")
	flags.StringVar(&o.source.Members, "members", "", "pattern for the files to read in a zip archive (default: all)")
	flags.IntVar(&o.source.MaxUnpackedMB, "max-unpacked-mb", 0, "largest unpacked size of a file, in MB (default 1024)")
	return cmd
}

func (o inferOptions) fromFiles(paths []string) (*infer.Set, error) {
	o.source.Separator = strings.ReplaceAll(o.source.Separator, `\t`, "\t")
	if err := o.source.CheckSeparator(); o.source.Separator != "" && err != nil {
		return nil, usageError("--separator %w", err)
	}
	if o.source.MaxUnpackedMB < 0 {
		return nil, usageError("--max-unpacked-mb must not be negative")
	}
	folder := ""
	if info, err := os.Stat(paths[0]); err == nil && info.IsDir() && len(paths) == 1 {
		folder = paths[0]
		if paths, err = dataFiles(folder); err != nil {
			return nil, err
		}
		o.name = cmp.Or(o.name, infer.Name(filepath.Base(folder)))
	}
	files := make([]infer.Input, len(paths))
	for i, path := range paths {
		content, err := os.Open(filepath.Join(folder, path))
		if err != nil {
			return nil, err
		}
		defer func() { _ = content.Close() }()
		if folder != "" {
			files[i].Path = path
		}
		files[i].File = ingest.NewFile(cmp.Or(files[i].Path, filepath.Base(path)), content)
		defer files[i].Close()
	}
	proposal, err := infer.Deliveries(files, o.name, o.source)
	if _, isEncoding := errors.AsType[ingest.EncodingError](err); isEncoding {
		err = errors.New(strings.Replace(err.Error(), `encoding = "windows-1252"`, "--encoding windows-1252", 1))
	}
	return proposal, err
}

// dataFiles lists the files below a folder, by their paths within it.
func dataFiles(folder string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case entry.IsDir() && !ingest.MayHoldData(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && ingest.MayHoldData(entry.Name()):
			paths = append(paths, path)
		}
		return err
	})
	if err == nil && paths == nil {
		err = fmt.Errorf("%s: the folder holds no file", folder)
	}
	return paths, err
}

func (o inferOptions) fromTable(ctx context.Context, a *app) (*infer.Proposal, error) {
	path, err := tsql.ParsePath(o.table)
	if err != nil {
		return nil, usageError("--table: %w", err)
	}
	pool, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	kind := model.SourceKind
	if o.target {
		kind = model.TargetKind
	}
	return infer.Table(ctx, pool, path, cmp.Or(o.name, infer.Name(string(path[len(path)-1]))), kind)
}
