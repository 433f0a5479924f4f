package ingest

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/etlgen/etlgen/generator/model"
)

// parquetTable reads the columns of a Parquet file.
type parquetTable struct {
	file     *parquet.File
	elements []format.SchemaElement // of the leaves; the library's types leave out float16
	names    []Field
	types    []string
	leaves   []parquetLeaf // by their index in the file
}

// parquetLeaf is a column that holds values: a flat one, or part of a list or a map.
type parquetLeaf struct {
	position int // among the names
	convert  func(parquet.Value) Field
}

func parquetGrids(f *File, source model.Source) ([]*Grid, error) {
	content, err := f.randomAccess()
	if err == nil {
		err = checkFooter(content)
	}
	if err != nil {
		return nil, err
	}
	t := &parquetTable{}
	if err := callParquet(func() error { return t.open(content) }); err != nil {
		return nil, err
	}
	unpack, err := checkPages(content, t.file.Metadata().RowGroups, source.UnpackLimit())
	if unpack {
		err = callParquet(func() error { return t.openUnpacked(content, f.newSpool()) })
	}
	if err != nil {
		return nil, err
	}
	return []*Grid{{Format: model.Parquet, Head: []Record{{Fields: t.names}}, Types: t.types, Rows: t.records}}, nil
}

// callParquet gives one message for the library's errors and for the panics that a damaged file can cause in it.
func callParquet(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("the Parquet file cannot be read: %w", err)
		}
	}()
	return call()
}

func (t *parquetTable) open(content *io.SectionReader) error {
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	*t = parquetTable{file: file}
	t.elements = slices.DeleteFunc(slices.Clone(file.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	return t.addFields(file.Root())
}

func (t *parquetTable) openUnpacked(content io.ReaderAt, unpacked *spool) error {
	if err := unpackParquet(content, t.file.Metadata(), unpacked); err != nil {
		return err
	}
	plain, err := unpacked.finish()
	if err != nil {
		return err
	}
	return t.open(plain)
}

// addFields makes a column of each field of a struct, with a name such as address.city.
func (t *parquetTable) addFields(group *parquet.Column) error {
	for _, column := range group.Columns() {
		if !column.Leaf() && !column.Repeated() && logicalType(column.Type()) == nil {
			if err := t.addFields(column); err != nil {
				return err
			}
			continue
		}
		position, name := len(t.names), strings.Join(column.Path(), ".")
		if !utf8.ValidString(name) {
			return fmt.Errorf("the name of column %d is not UTF-8", position+1)
		}
		t.names, t.types = append(t.names, Field{Text: name}), append(t.types, "")
		if !column.Leaf() || column.Repeated() {
			t.addNested(column, position)
		} else if _, isHalf := t.elements[column.Index()].LogicalType.Value.(*format.Float16Type); isHalf {
			t.leaves, t.types[position] = append(t.leaves, parquetLeaf{position, parquetHalf}), "real"
		} else {
			t.leaves, t.types[position] = append(t.leaves, parquetLeaf{position, parquetConverter(column.Type())}), parquetSQLType(column.Type())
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
		// The library cannot find the pages of a group without rows.
		isEmpty := func(g parquet.RowGroup) bool { return g.NumRows() == 0 }
		reader := &parquetReader{table: t, groups: slices.DeleteFunc(slices.Clone(t.file.RowGroups()), isEmpty)}
		for len(reader.groups) > 0 {
			err := callParquet(reader.readRow)
			if reader.size > maxLine {
				err = longRow(reader.line)
			}
			if err != nil {
				yield(Record{}, err)
				return
			}
			if reader.fields != nil && !yield(Record{Line: reader.line, Fields: reader.fields}, nil) {
				return
			}
		}
		if stated := t.file.NumRows(); int64(reader.line) != stated {
			yield(Record{}, fmt.Errorf("the Parquet file states %d rows, but has %d", stated, reader.line))
		}
	}
}

// parquetReader decodes one row at a time, since each may be large.
type parquetReader struct {
	table      *parquetTable
	groups     []parquet.RowGroup // the current one and those after it
	rows       parquet.Rows       // nil between two groups
	buffer     [1]parquet.Row
	fields     []Field // nil if the group had no more rows
	line, size int
}

func (r *parquetReader) readRow() error {
	if r.rows == nil {
		r.rows = r.groups[0].Rows()
	}
	n, err := r.rows.ReadRows(r.buffer[:])
	if r.fields, r.size = nil, 0; n > 0 {
		r.line, r.fields = r.line+1, make([]Field, len(r.table.names))
		for _, value := range r.buffer[0] {
			if kind := value.Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
				r.size += len(value.ByteArray())
			}
			if leaf := r.table.leaves[value.Column()]; !value.IsNull() && r.size <= maxLine {
				r.fields[leaf.position] = leaf.convert(value)
			}
		}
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
