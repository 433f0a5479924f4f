package ingest

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
	"golang.org/x/sync/errgroup"

	"github.com/etlgen/etlgen/generator/model"
)

// batchBytes of text go from the reader to the copy at a time, which bounds the memory between them.
const batchBytes = 128 << 10

// delivery reads and hashes its files in one goroutine while another sends their rows to the server.
type delivery struct {
	table    *model.Table
	paths    []string
	options  Options
	hash     hash.Hash
	progress *progress
	result   Result
	footer   [][]string // the keys of the lines that skip_footer dropped
}

func newDelivery(t *model.Table, paths []string, options Options) (*delivery, error) {
	d := &delivery{table: t, paths: paths, options: options, hash: sha256.New(), progress: newProgress(options.Progress)}
	if d.result.Documents = t.Format.IsDocument() && !slices.ContainsFunc(paths, isTabular); d.result.Documents {
		d.table = t.Source.Document
	}
	var seen []os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder; name its files, or use `etlgen run --inbox`", path)
		case slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
			return nil, fmt.Errorf("%s is named twice", path)
		case d.result.Documents && info.Size() > MaxDocument:
			return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
		}
		seen = append(seen, info)
		d.progress.total += info.Size()
	}
	return d, nil
}

func (d *delivery) destination() (table string, columns []string) {
	if d.result.Documents {
		return d.table.Documents().String(), []string{"_File", "Document"}
	}
	columns = []string{"_RowNumber", "_File", "_Faults"}
	for _, c := range d.table.Columns {
		columns = append(columns, c.Name)
	}
	columns = append(columns, "_Corrects")
	return d.table.Input().String(), columns
}

func (d *delivery) copy(ctx context.Context, conn *sql.Conn) error {
	defer d.progress.clear()
	batches := make(chan [][]any, 4)
	group, reading := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return d.read(reading, batches)
	})
	group.Go(func() error {
		return conn.Raw(func(driverConn any) error {
			server, ok := driverConn.(*mssql.Conn)
			if !ok {
				return fmt.Errorf("cannot bulk copy through a %T", driverConn)
			}
			table, columns := d.destination()
			return send(server.CreateBulkContext(ctx, table, columns), batches)
		})
	})
	return group.Wait()
}

// send completes the stream even after the reader has failed, so that the connection can still roll back.
func send(bulk *mssql.Bulk, batches <-chan [][]any) error {
	bulk.Options = mssql.BulkOptions{Tablock: true, KeepNulls: true}
	for batch := range batches {
		for _, row := range batch {
			if err := bulk.AddRow(row); err != nil {
				_, _ = bulk.Done()
				return fmt.Errorf("cannot copy the rows (`etlgen drift` tells whether the database matches the metadata): %w", err)
			}
		}
	}
	_, err := bulk.Done()
	return err
}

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
	for _, path := range d.paths {
		if err := d.readFile(path, add); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return flush()
}

func (d *delivery) readFile(path string, add func(row []any, bytes int) error) error {
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	before, err := file.Stat()
	if err != nil {
		return err
	}
	content := io.TeeReader(file, io.MultiWriter(d.hash, d.progress))
	if before.Mode().IsRegular() {
		content = hashedFile{content, io.NewSectionReader(file, 0, before.Size())}
	}
	if err = d.readContent(content, filepath.Base(path), add); err == nil {
		_, err = io.Copy(io.Discard, content) // the hash needs what was not read in order
	}
	if after, statErr := file.Stat(); statErr == nil && before.Mode().IsRegular() && !isUnchanged(before, after) {
		return ErrChanged
	}
	return err
}

// hashedFile is hashed as it is read in order, and can be read at any position besides.
type hashedFile struct {
	io.Reader
	sizedReaderAt
}

// ErrChanged says that a file was written to during its ingest.
var ErrChanged = errors.New("the file changed while it was read, so nothing was delivered")

func isUnchanged(before, after os.FileInfo) bool {
	return before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}

func (d *delivery) readContent(r io.Reader, name string, add func(row []any, bytes int) error) error {
	if !d.result.Documents {
		footer, err := ReadRows(r, name, d.table, d.options.Delta, func(row Row) error { return add(d.values(row, name)) })
		d.footer = append(d.footer, footer...)
		return err
	}
	delivered := NewFile(name, r)
	defer delivered.Close()
	return delivered.Unpack(d.table.Source, func(f *File) error { return d.readDocuments(f, add) })
}

func (d *delivery) readDocuments(f *File, add func(row []any, bytes int) error) error {
	name := fitFileName(f.Name)
	documents, err := f.Documents(d.table.Format, d.table.Source.Encoding)
	for i := 0; err == nil && i < len(documents); i++ {
		if flaw := documents[i].Flaw; flaw != nil {
			if d.result.Faulty++; d.result.FirstFault == "" {
				d.result.FirstFault = fmt.Sprintf("%s is %v", name, flaw)
			}
		}
		err = add([]any{name, documents[i].Text}, len(documents[i].Text))
	}
	return err
}

// fitFileName keeps the end of a name that is too long for _File.
func fitFileName(name string) string {
	const room = 260
	if len(name) <= room {
		return name
	}
	return strings.ToValidUTF8(name[len(name)-room:], "")
}

// values lays a row out as destination lists the columns.
func (d *delivery) values(row Row, file string) (values []any, bytes int) {
	values = make([]any, 4+len(row.Values))
	if row.Corrects.Valid {
		values[len(values)-1] = row.Corrects.Int64
	}
	values[0] = row.Number
	if row.Part != "" {
		file = fitFileName(file + "/" + row.Part)
	}
	if len(d.paths) > 1 || row.Part != "" {
		values[1] = file
	}
	if len(row.Faults) > 0 {
		if d.result.Faulty++; d.result.FirstFault == "" {
			d.result.FirstFault = fmt.Sprintf("%s, line %d: %s", file, row.Number, row.Faults[0].Message)
		}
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
