package build_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// SQL Server runs an INSERT in parallel only with TABLOCK, into a heap that has no index and no identity.
// Without an index, a low estimate could make it scan that heap for each row of a join, unless the join is by hash.
func TestTypingAndHashingCanRunInParallel(t *testing.T) {
	project, err := model.Load(os.DirFS("../../metadata"), "example")
	require.NoError(t, err)
	deploy, err := os.ReadFile("../../out/deploy.sql")
	require.NoError(t, err)
	tables := build.Tables(project)
	for _, source := range project.Tables {
		for _, name := range []tsql.Object{source.Typed(), source.Hashes()} {
			table := tables[slices.IndexFunc(tables, func(s schema.Table) bool { return s.Name == name })]
			assert.Empty(t, table.Indexes, name.Plain())
			assert.False(t, slices.ContainsFunc(table.Columns, func(c schema.Column) bool { return c.Identity }), name.Plain())
			assert.True(t, strings.Contains(string(deploy), "INSERT INTO "+name.String()+" WITH (TABLOCK)"), name.Plain())
		}
		history, err := os.ReadFile(fmt.Sprintf("../../out/%s/StoredProcedures/Historize_%s.sql", string(source.History().Schema), source.Name))
		require.NoError(t, err)
		joins := strings.Count(string(history), "#change AS c INNER HASH JOIN "+source.Typed().String())
		assert.Positive(t, joins, source.Name)
		assert.Equal(t, joins, strings.Count(string(history), "OPTION (FORCE ORDER)"), source.Name)
		assert.NotContains(t, string(history), "#change AS c JOIN "+source.Typed().String())
	}
}
