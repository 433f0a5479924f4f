package layers

import (
	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// rowSize finds the rows of the input e that would not fit in a row of T1 or L1.
type rowSize struct {
	Sizes         []tsql.SQL // a line for each column: the bytes of its delivered and its typed text
	Room          int
	KeyNames, Key []tsql.SQL
}

// Pointer is the most bytes that a value of varying length takes in its row.
func (rowSize) Pointer() int { return model.PointerBytes }

// Fault is the _Faults of such a row.
func (rowSize) Fault() tsql.Text { return `[{"message": "` + model.Oversized + `"}]` }

// RowSize is nil for a table in which every row fits.
func (y *typing) RowSize() *rowSize {
	size := &rowSize{Room: model.RowRoom(typedTable(y.Table).Columns)}
	most := 0
	for _, in := range y.Inputs {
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
			size.KeyNames, size.Key = append(size.KeyNames, part.Input{Name: in.Name}.Delivered().Of("")), append(size.Key, in.Name.Of("e"))
		}
	}
	// RowRoom has counted a pointer for each of the values that are measured instead.
	if size.Room >= 0 {
		return nil
	}
	size.Room += most
	return size
}
