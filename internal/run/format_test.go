package run_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

func TestAnyMissingColumnOrTableIsAnotherFormat(t *testing.T) {
	p := etltest.Deploy(t, `project.schema_prefix = "shop_"
		source.S = { delivery = "full", key = "A", columns = [{ name = "A", type = "int" }] }`)
	ctx := db.WithPrefix(t.Context(), p.Project.Prefix)
	p.Must(t, "ALTER TABLE shop_etl.Error ADD Mine int")
	require.NoError(t, run.RequireFormat(ctx, p))
	p.Must(t, "ALTER TABLE shop_etl.Error DROP COLUMN FileName")
	require.ErrorContains(t, run.RequireFormat(ctx, p), "lacks shop_etl.Error.FileName;")
	p.Must(t, "DROP TABLE shop_etl.Error")
	require.ErrorContains(t, run.RequireFormat(ctx, p), "lacks shop_etl.Error.")
}
