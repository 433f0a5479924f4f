package layers

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

func TestNoStatementGrowsWithTheWidthOfItsTable(t *testing.T) {
	metadata := `
[target.Parent]
delivery = "full"
key = ["Id"]
select = "SELECT 1 AS Id"
columns = [{ name = "Id", type = "int" }]
[target.Wide]
delivery = "full"
key = ["Id"]
select = "SELECT * FROM dbo.Wide"
columns = [{ name = "Id", type = "int" },`
	for i := range 100 {
		metadata += fmt.Sprintf(`{ name = "D%d", type = "date" }, { name = "N%[1]d", type = "decimal(9,2)" },
			{ name = "P%[1]d", type = "int", resolve = { target = "Parent", take = "Id" } },`, i)
	}
	project, err := model.Load(fstest.MapFS{"wide.toml": {Data: []byte(metadata + "]")}}, "")
	require.NoError(t, err)
	set, err := templates.Load("", "")
	require.NoError(t, err)
	y := newTyping(part.NewTable(project.Tables[1]), "")
	procedure, err := set.Render("layers/type", y)
	require.NoError(t, err)

	most := 0
	for statement := range strings.SplitSeq(string(procedure), ";\n") {
		// An APPLY without FROM only names expressions.
		joins := strings.Count(statement, "JOIN ") + strings.Count(statement, "APPLY ") - strings.Count(statement, "APPLY (SELECT\n")
		for _, f := range y.functions {
			joins += len(f.Steps) * strings.Count(statement, f.Name.String())
		}
		most = max(most, joins)
		depth := 0
		for _, token := range tsql.Code(statement) {
			depth += map[string]int{"CASE": 1, "END": -1}[token.Text]
			require.False(t, depth > 0 && token.Is("SELECT"), "a subquery in a CASE:\n%s", statement)
			depth = max(depth, 0)
		}
	}
	assert.LessOrEqual(t, most, 100)
	assert.Greater(t, most, 50, "several lookups share a statement")
}
