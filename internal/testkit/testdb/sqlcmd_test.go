package testdb

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/db"
)

// The ODBC sqlcmd has no -N disable.
func TestSqlcmdGetsOnlyFlagsThatBothKindsHave(t *testing.T) {
	calls := onlyProgram(t, "sqlcmd", "")
	_, err := (&DB{Scratch: &db.Scratch{DSN: "sqlserver://sa:secret@127.0.0.1:4711?encrypt=disable", Name: "A"}}).Sqlcmd(t, "-b")
	require.NoError(t, err)
	require.Equal(t, "-S 127.0.0.1,4711 -d A -U sa -C -b\n", calls())
}
