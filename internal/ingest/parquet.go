package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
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
		err = callParquet(func() error {
			plain := f.newSpool()
			if err := unpackParquet(content, t.file.Metadata(), plain); err != nil {
				return err
			}
			return t.open(io.NewSectionReader(plain, 0, plain.size))
		})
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
		convert, sqlType := unreadable("#NESTED"), ""
		if column.Leaf() && !column.Repeated() {
			convert, sqlType = parquetConverter(column.Type(), t.elements[column.Index()])
		}
		t.names, t.types = append(t.names, Field{Text: name}), append(t.types, sqlType)
		t.addLeaves(column, parquetLeaf{position, convert})
	}
	return nil
}

func (t *parquetTable) addLeaves(column *parquet.Column, leaf parquetLeaf) {
	if column.Leaf() {
		t.leaves = append(t.leaves, leaf)
	}
	for _, child := range column.Columns() {
		t.addLeaves(child, leaf)
	}
}

// records numbers the rows from 1. No row lies above the names, so it needs no line to start below.
func (t *parquetTable) records(_ int, emit func(Record) error) (err error) {
	line := 0
	// The library cannot find the pages of a group without rows.
	for _, group := range slice.Filter(t.file.RowGroups(), func(g parquet.RowGroup) bool { return g.NumRows() > 0 }) {
		if line, err = t.readGroup(group, line, emit); err != nil {
			return err
		}
	}
	if stated := t.file.NumRows(); int64(line) != stated {
		return fmt.Errorf("the Parquet file states %d rows, but has %d", stated, line)
	}
	return nil
}

// readGroup decodes one row at a time, since each may be large. It returns the number of the last one.
func (t *parquetTable) readGroup(group parquet.RowGroup, line int, emit func(Record) error) (int, error) {
	var rows parquet.Rows
	row, size := make([]parquet.Row, 1), 0
	err := callParquet(func() error { rows = group.Rows(); return nil })
	for hasRow := true; hasRow && err == nil; {
		record := Record{Line: line + 1, Fields: make([]Field, len(t.names))}
		err = callParquet(func() error {
			n, err := rows.ReadRows(row)
			if hasRow = n > 0; hasRow {
				size = t.convert(row[0], record.Fields)
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		})
		if size > maxLine {
			err = longRow(record.Line)
		} else if hasRow && err == nil {
			line, err = record.Line, emit(record)
		}
	}
	return line, cmp.Or(err, callParquet(func() error { return rows.Close() }))
}

// convert fills the fields until they exceed the limit of a row. It returns the size of the row's texts and bytes.
func (t *parquetTable) convert(row parquet.Row, fields []Field) (size int) {
	for _, value := range row {
		if kind := value.Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
			size += len(value.ByteArray())
		}
		if leaf := t.leaves[value.Column()]; !value.IsNull() && size <= maxLine {
			fields[leaf.position] = leaf.convert(value)
		}
	}
	return size
}
