package process

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const shredded = `
[source.Item]
delivery = "full"
key = ["Id"]
format = "json"
columns = [{ name = "Id", type = "int" }, { name = "Name", type = "nvarchar(9)" }]
`

// Under an _SC collation, LEFT counts an emoji as one character, and the log's nvarchar(4000) as two.
// A warning of NULL in an aggregate would push the real errors out of SQL Agent's short history.
func TestShreddingNeitherOverflowsNorWarns(t *testing.T) {
	t.Parallel()
	testdb.New(t).RequireSQLServer(t)
	p := etltest.DeployTo(t, testdb.NewCollated(t, "Latin1_General_100_CI_AS_SC"), shredded)
	p.Must(t, `EXEC etl.BeginDelivery N'Item';
		INSERT E0.Item (Document) VALUES (N'[{"Id": 1}, {"Id": 2, "Name": null}]'), (REPLICATE(CAST(N'😀' AS nvarchar(max)), 5000)),
			(N'{"Id": 3, "Name": ["' + REPLICATE(CAST(N'😀' AS nvarchar(max)), 5000) + N'"]}'),
			(N'{"Id": 4, "Name": "' + REPLICATE(CAST(N'😀' AS nvarchar(max)), 5000) + N'"}');
		EXEC etl.EndDelivery N'Item';`)
	output, err := p.Sqlcmd(t, "-b", "-Q", "EXEC etl.RunAll;")
	require.NoError(t, err, output)
	assert.NotContains(t, output, "Null value is eliminated")
	p.Expect("SELECT (SELECT COUNT(*) FROM T2.Item), COUNT(DISTINCT RowId) FROM etl.Error", "2|3")
}
