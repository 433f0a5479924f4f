package operations

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
)

func TestOnlyAKeyThatKeepsItsValueIsErasedInATarget(t *testing.T) {
	const metadata = `
[source.A]
delivery = "full"
key = "No"
columns = [{ name = "No", %s }]

[target.B]
delivery = "full"
key = "No"
select = "SELECT No FROM T2.A_Current"
columns = [{ name = "No", %s }]`
	for _, c := range []struct {
		source, target string
		follows        bool
	}{
		{`type = "int"`, `type = "bigint", round = true`, true},
		{`type = "int"`, `type = "int", prepare = "No_E1 + '0'"`, false},
		{`type = "int"`, `type = "decimal(12,2)", divide_by = 100`, false},
		{`type = "decimal(9,2)"`, `type = "int", round = true`, false},
		{`type = "varchar(9)"`, `type = "varchar(9)", trim = true`, true},
		{`type = "varchar(9)", trim = false`, `type = "varchar(9)", trim = true`, false},
	} {
		project, err := model.Load(fstest.MapFS{"a.toml": {Data: fmt.Appendf(nil, metadata, c.source, c.target)}}, "")
		require.NoError(t, err)
		assert.Equal(t, c.follows, takesKeyOf(project.Tables[1], project.Tables[0]), c)
	}
}
