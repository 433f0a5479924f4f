package testdb

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachTestGetsAnEmptyDatabase(t *testing.T) {
	for _, name := range []string{"first", "second"} {
		t.Run(name, func(t *testing.T) {
			scratch := New(t)
			assert.Equal(t, []string{scratch.Name + "|0"}, scratch.Lines(t, "SELECT DB_NAME(), COUNT(*) FROM sys.tables"))
			scratch.Must(t, "CREATE TABLE dbo.Trace (Id int)")
		})
	}
}
