package ingest

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/etlgen/etlgen/generator/model"
)

// parquetBatch is how many rows are decoded at a time.
const parquetBatch = 128

// parquetTable reads the columns at the top level of a Parquet file.
type parquetTable struct {
	file   *parquet.File
	names  []Field
	types  []string
	leaves []parquetLeaf // by their index in the file
}

// parquetLeaf is a column that holds values: a flat one, or part of a list or a group.
type parquetLeaf struct {
	position int // of the column at the top level
	convert  func(parquet.Value) Field
}

func parquetGrids(f *File) ([]*Grid, error) {
	content, err := f.randomAccess()
	if err != nil {
		return nil, err
	}
	t := &parquetTable{}
	if err := callParquet(func() error { return t.open(content) }); err != nil {
		return nil, err
	}
	for _, group := range t.file.Metadata().RowGroups {
		// On a damaged page, the library's LZ4 decoder doubles its buffer until the process dies.
		if slices.ContainsFunc(group.Columns, isLZ4) {
			return nil, errors.New("the Parquet file is compressed with LZ4; write it with Snappy, Zstandard, gzip or Brotli")
		}
	}
	return []*Grid{{Format: model.Parquet, Head: []Record{{Fields: t.names}}, Types: t.types, Rows: t.records}}, nil
}

func isLZ4(column format.ColumnChunk) bool {
	return column.MetaData.Codec == format.Lz4 || column.MetaData.Codec == format.Lz4Raw
}

// callParquet gives one message for the library's errors and for the panics that a damaged file can cause in it.
func callParquet(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("the Parquet file is damaged or not completely written: %w", err)
		}
	}()
	return call()
}

func (t *parquetTable) open(content *io.SectionReader) (err error) {
	t.file, err = parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	for position, column := range t.file.Root().Columns() {
		if !utf8.ValidString(column.Name()) {
			return fmt.Errorf("the name of column %d is not UTF-8", position+1)
		}
		t.names, t.types = append(t.names, Field{Text: column.Name()}), append(t.types, "")
		if column.Leaf() && !column.Repeated() {
			t.leaves = append(t.leaves, parquetLeaf{position, parquetConverter(column.Type())})
			t.types[position] = parquetSQLType(column.Type())
		} else {
			t.addNested(column, position)
		}
	}
	return nil
}

func (t *parquetTable) addNested(column *parquet.Column, position int) {
	if column.Leaf() {
		t.leaves = append(t.leaves, parquetLeaf{position, func(parquet.Value) Field { return Field{Text: "#NESTED", Kind: Unreadable} }})
	}
	for _, child := range column.Columns() {
		t.addNested(child, position)
	}
}

// records numbers the rows from 1. No row lies above the names, so it needs no line to start below.
func (t *parquetTable) records(int) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		reader := &parquetReader{table: t, groups: t.file.RowGroups(), buffer: make([]parquet.Row, parquetBatch)}
		for len(reader.groups) > 0 {
			if err := callParquet(reader.readBatch); err != nil {
				yield(Record{}, err)
				return
			}
			for _, record := range reader.batch {
				if !yield(record, nil) {
					return
				}
			}
		}
		if stated := t.file.NumRows(); int64(reader.line) != stated {
			yield(Record{}, fmt.Errorf("the Parquet file states %d rows, but has %d", stated, reader.line))
		}
	}
}

type parquetReader struct {
	table  *parquetTable
	groups []parquet.RowGroup // the current one and those after it
	rows   parquet.Rows       // nil between two groups
	buffer []parquet.Row
	batch  []Record
	line   int
}

func (r *parquetReader) readBatch() error {
	if r.rows == nil {
		r.rows = r.groups[0].Rows()
	}
	n, err := r.rows.ReadRows(r.buffer)
	r.batch = r.batch[:0]
	for _, row := range r.buffer[:n] {
		r.line++
		record := Record{Line: r.line, Fields: make([]Field, len(r.table.names))}
		for _, value := range row {
			if leaf := r.table.leaves[value.Column()]; !value.IsNull() {
				record.Fields[leaf.position] = leaf.convert(value)
			}
		}
		r.batch = append(r.batch, record)
	}
	switch {
	case errors.Is(err, io.EOF):
		err = r.rows.Close()
		r.rows, r.groups = nil, r.groups[1:]
	case n == 0 && err == nil:
		err = io.ErrNoProgress
	}
	return err
}
