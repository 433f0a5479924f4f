package delivery

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/internal/ingest"
)

// batchBytes is how much text the reader passes to the bulk copy at a time. It limits the memory between them.
const batchBytes = 128 << 10

func (d *delivery) read(ctx context.Context, batches chan<- [][]any) error {
	var batch [][]any
	size := 0
	flush := func() error {
		select {
		case batches <- batch:
			batch, size = nil, 0
			d.progress.draw(d.result.Rows)
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	add := func(row []any, bytes int) error {
		d.result.Rows++
		batch = append(batch, row)
		if size += bytes + 32*len(row); size < batchBytes {
			return nil
		}
		return flush()
	}
	if err := d.readFiles(add); err != nil {
		return err
	}
	return flush()
}

func (d *delivery) readFiles(add func(row []any, bytes int) error) error {
	for i, path := range d.paths {
		if err := d.readFile(path, d.names[i], add); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func (d *delivery) readFile(path, name string, add func(row []any, bytes int) error) error {
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	before, err := file.Stat()
	if err != nil {
		return err
	}
	fileHash, sinks := d.hash, []io.Writer{d.hash, d.progress}
	if len(d.paths) > 1 {
		fileHash = sha256.New()
		sinks = append(sinks, fileHash)
	}
	content := io.TeeReader(file, io.MultiWriter(sinks...))
	if before.Mode().IsRegular() {
		content = hashedFile{content, io.NewSectionReader(file, 0, before.Size())}
	}
	if err = d.readContent(content, filepath.ToSlash(path), name, add); err == nil {
		_, err = io.Copy(io.Discard, content) // the hash needs what was not read in order
	}
	if after, statErr := file.Stat(); statErr == nil && before.Mode().IsRegular() && !isUnchanged(before, after) {
		return ErrChanged
	}
	d.files = append(d.files, File{name, fileHash.Sum(nil), before.Size(), before.ModTime().UTC()})
	return err
}

// hashedFile is hashed as it is read in order. It can also be read at any position.
type hashedFile struct {
	io.Reader
	ingest.SizedReaderAt
}

func (d *delivery) readContent(r io.Reader, path, name string, add func(row []any, bytes int) error) error {
	if !d.result.Documents {
		ending, err := ingest.ReadRows(r, path, d.table, d.options.Delta, func(row ingest.Row) error { return add(d.values(row, name)) })
		d.lastLine = max(d.lastLine, ending.LastLine)
		for i := 0; err == nil && i < len(ending.Footer); i++ {
			d.result.Rows--
			err = add(d.marker(ending.Footer[i]), 0)
		}
		return err
	}
	return ingest.ReadDocuments(r, path, d.table, func(f *ingest.File, doc ingest.Document) error {
		name := f.DocumentName(d.table)
		if name != f.Name && name != fitFileName(name) {
			return fmt.Errorf("the name is longer than the limit of %d bytes, counting the folders that supply columns", longestName)
		}
		if doc.Flaw != nil {
			d.result.countFault(fmt.Sprintf("%s is %v", name, doc.Flaw))
		}
		return add([]any{fitFileName(name), doc.Text}, len(doc.Text))
	})
}

// longestName is the room in _File.
const longestName = 260

// fitFileName keeps the end of a name that is too long.
func fitFileName(name string) string {
	return strings.ToValidUTF8(name[max(0, len(name)-longestName):], "")
}

// marker is the row of a line that skip_footer dropped. It has only its key, by which the run tells that it was no footer.
func (d *delivery) marker(key []string) []any {
	values := make([]any, d.width())
	values[len(values)-1] = true
	for i, c := range d.table.Key {
		values[3+slices.Index(d.table.Columns, c)] = key[i]
	}
	return values
}

// values returns a row's values in the order of the columns that destination lists.
func (d *delivery) values(row ingest.Row, file string) (values []any, bytes int) {
	values = make([]any, d.width())
	if row.Corrects.Valid {
		values[3+len(row.Values)], d.isCorrection = row.Corrects.Int64, true
	}
	values[0] = row.Number
	if row.Part != "" {
		file += "/" + row.Part
	}
	if len(d.paths) > 1 || row.Part != "" {
		values[1] = fitFileName(file)
	}
	if len(row.Faults) > 0 {
		d.result.countFault(fmt.Sprintf("%s, line %d: %s", file, row.Number, row.Faults[0].Message))
		faults, _ := json.Marshal(row.Faults) // strings always marshal
		values[2], bytes = string(faults), len(faults)
	}
	for i, value := range row.Values {
		if value.Valid {
			values[3+i] = value.String
			bytes += len(value.String)
		}
	}
	return values, bytes
}
