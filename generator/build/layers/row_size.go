package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// rowSize finds the rows that would not fit in a row of a wide table.
type rowSize struct {
	Sizes         []tsql.SQL // rows of a VALUES clause: the bytes of each value of varying length
	Room          int
	KeyNames, Key []tsql.SQL
}

// Pointer is the most bytes that a value of varying length takes in its row.
func (rowSize) Pointer() int { return model.PointerBytes }

// Fault is the _Faults of such a row.
func (rowSize) Fault() tsql.Text { return `[{"message": "` + model.Oversized + `"}]` }

// typedRowSize measures the rows of T1 or L1. It is nil for a table in which every row fits.
func typedRowSize(t *part.Table) *rowSize {
	size := &rowSize{Room: model.RowRoom(typedColumnsOf(t))}
	most := 0
	for _, in := range t.Inputs {
		bytes, c := "DATALENGTH("+in.Name.Of("e")+")", in.Column
		line := tsql.Row(bytes)
		most += model.PointerBytes
		if c.ValueText() == c.Delivered() && c.Type.Varying() {
			if !c.Type.Unicode() {
				bytes += " / DATALENGTH(N'x')"
			}
			line += ", " + tsql.Row(bytes)
			most += model.PointerBytes
		}
		size.Sizes = append(size.Sizes, line)
		if c.IsKey {
			size.KeyNames, size.Key = append(size.KeyNames, in.Delivered().Of("")), append(size.Key, in.Name.Of("e"))
		}
	}
	return size.withRoomFor(most)
}

// withRoomFor gives back the bytes that RowRoom has counted for the measured values. It is nil if every row fits.
func (size *rowSize) withRoomFor(measured int) *rowSize {
	if size.Room >= 0 {
		return nil
	}
	size.Room += measured
	return size
}

// inputRowSize measures the values that an extraction is about to store. It is nil for a table in which every row fits.
func inputRowSize(t *part.Table, values []tsql.SQL) *rowSize {
	columns := slices.Clone(rejectedColumns) // which has more than the input table
	size := &rowSize{}
	for i, in := range t.Inputs {
		stored, bytes := tsql.LongText, "DATALENGTH("+values[i]+")"
		if t.Format == model.DBTable {
			stored = in.Column.SourceType
		}
		if stored.Family() == tsql.Variant {
			bytes += " + 8" // its header
		}
		if columns = append(columns, schema.Column{Type: stored}); stored.Varying() {
			size.Sizes = append(size.Sizes, tsql.Row(bytes))
		}
	}
	size.Room = model.RowRoom(columns)
	return size.withRoomFor(len(size.Sizes) * model.PointerBytes)
}
