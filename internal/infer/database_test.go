package infer

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPanicOverAColumnTypeBecomesAMessage(t *testing.T) {
	_, err := columnTypes(func() ([]*sql.ColumnType, error) {
		panic("not implemented makeGoLangTypeLength for user defined type Point")
	})
	require.ErrorContains(t, err, "name a view that casts it or leaves it out")
	require.ErrorContains(t, err, "user defined type Point")
}
