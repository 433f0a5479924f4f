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

// propose reads the deliveries of one source.
func (d deliveries) propose(name string) (*Proposal, error) {
	p := &Proposal{section: "source", name: name}
	var format model.Format
	if err := d.first(func(f *ingest.File) error { format = documentFormat(f); return nil }); err != nil {
		return nil, err
	}
	p.setText("format", string(format))
	d.pattern.describe(p)
	if p.setText("members", d.source.Members); d.source.MaxUnpackedMB != 0 {
		p.set("max_unpacked_mb", fmt.Sprint(d.source.MaxUnpackedMB), "")
	}
	if p.setText("encoding", d.source.Encoding); format == "" {
		return p, p.readTables(d)
	}
	return p, p.readDocuments(d, format)
}

// Input is a file to learn from.
type Input struct {
	*ingest.File
	Path string // within the folder that the user has named, if any
}

func (in Input) String() string { return cmp.Or(in.Path, in.Name) }

// deliveries can be read several times.
type deliveries struct {
	files   []Input
	source  model.Source
	pattern filePattern
}

func newDeliveries(files []Input, source model.Source) deliveries {
	return deliveries{files, source, newFilePattern(slice.Map(files, Input.String))}
}

// each reads every unpacked file from its start. If there is a sample, it tells it where each delivery starts.
func (d deliveries) each(s *sample, read func(*ingest.File) error) error {
	count := len(d.files)
	if d.pattern.hasParts {
		count = len(slices.Compact(slices.Clone(d.pattern.dates)))
	}
	for i, file := range d.files {
		if s != nil && (i == 0 || !d.pattern.hasParts || d.pattern.dates[i] != d.pattern.dates[i-1]) {
			s.startDelivery(count)
		}
		err := file.Rewind()
		if err == nil {
			err = file.Unpack(d.source, read)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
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
