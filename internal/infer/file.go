package infer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

// Files proposes a source from one or several of its deliveries. Without a name, the files give it one.
// Only Encoding, Separator, Sheet, Members and MaxUnpackedMB of source are used.
func Files(files []*ingest.File, name string, source model.Source) (*Proposal, error) {
	in := newDeliveries(files, source)
	p := &Proposal{section: "source", name: cmp.Or(name, in.pattern.sourceName, "Source")}
	var format model.Format
	if err := in.first(func(f *ingest.File) error { format = documentFormat(f); return nil }); err != nil {
		return nil, err
	}
	if format != "" {
		p.set("format", quote(string(format)), "")
	}
	in.pattern.describe(p)
	if source.Members != "" {
		p.set("members", quote(source.Members), "")
	}
	if source.MaxUnpackedMB != 0 {
		p.set("max_unpacked_mb", fmt.Sprint(source.MaxUnpackedMB), "")
	}
	if source.Encoding != "" {
		p.set("encoding", quote(source.Encoding), "")
	}
	if format == "" {
		return p, p.readTables(in)
	}
	return p, p.readDocuments(in, format)
}

// deliveries are the files to learn from. They can be read several times.
type deliveries struct {
	files   []*ingest.File
	source  model.Source
	pattern filePattern
}

func newDeliveries(files []*ingest.File, source model.Source) deliveries {
	return deliveries{files, source, newFilePattern(slice.Map(files, func(f *ingest.File) string { return cmp.Or(f.Member, f.Name) }))}
}

func (d deliveries) startsDelivery(i int) bool {
	return i == 0 || !d.pattern.hasParts || d.pattern.dates[i] != d.pattern.dates[i-1]
}

func (d deliveries) count() int {
	if d.pattern.hasParts {
		return len(slices.Compact(slices.Clone(d.pattern.dates)))
	}
	return len(d.files)
}

// FileError says which of the files could not be read.
type FileError struct {
	Index int
	Err   error
}

func (e FileError) Error() string { return e.Err.Error() }
func (e FileError) Unwrap() error { return e.Err }

// each reads every unpacked file from its start. Start, if not nil, is called before each delivery.
func (d deliveries) each(start func(), read func(*ingest.File) error) error {
	for i, file := range d.files {
		if start != nil && d.startsDelivery(i) {
			start()
		}
		err := file.Rewind()
		if err == nil {
			err = file.Unpack(d.source, read)
		}
		if err != nil {
			return FileError{i, err}
		}
	}
	return nil
}

// first reads only the first unpacked file.
func (d deliveries) first(read func(*ingest.File) error) error {
	return ingest.UnlessEnough(d.each(nil, func(f *ingest.File) error { return cmp.Or(read(f), ingest.ErrEnough) }))
}

// documentFormat is empty for a file of rows.
func documentFormat(f *ingest.File) model.Format {
	switch strings.ToLower(filepath.Ext(f.Name)) {
	case ".json", ".jsonl", ".ndjson":
		return model.JSON
	case ".xml":
		return model.XML
	case ".csv", ".tsv", ".txt":
		return ""
	}
	switch start := strings.TrimLeft(f.Start(64), "\uFEFF \t\r\n"); {
	case strings.HasPrefix(start, "<"):
		return model.XML
	case strings.HasPrefix(start, "{"), strings.HasPrefix(start, "["):
		return model.JSON
	}
	return ""
}
