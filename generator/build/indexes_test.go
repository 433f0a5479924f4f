package build_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
)

// Without that index, a low estimate makes SQL Server scan all typed rows once for each row of a join.
func TestTypedRowsAreIndexedByRowId(t *testing.T) {
	project, err := model.Load(os.DirFS("../../metadata"), "example")
	require.NoError(t, err)
	tables := build.Tables(project)
	for _, source := range project.Tables {
		typed := tables[slices.IndexFunc(tables, func(s schema.Table) bool { return s.Name == source.Typed() })]
		require.True(t, slices.ContainsFunc(typed.Indexes, func(i schema.Index) bool { return i.Columns[0] == "_RowId" }), typed.Name.Plain())
	}
}
