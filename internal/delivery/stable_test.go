package delivery

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

// A second read for the hash could see other content than the rows came from, and a pipe cannot be read twice.
func TestEachFileIsHashedAsItIsRead(t *testing.T) {
	first, _ := writeRows(t, 3, "")
	second, _ := writeRows(t, 5, "")
	d, err := newDelivery(filetest.Source(t, "", twelveColumns...), []string{first, second}, Options{})
	require.NoError(t, err)
	for i, path := range d.paths {
		require.NoError(t, d.readFile(path, "rows.csv", func([]any, int) error { return nil }))
		hash, err := HashFile(path)
		require.NoError(t, err)
		require.Equal(t, hash, d.files[i].Hash)
	}
}

func TestAFileThatIsWrittenToWhileItIsReadIsNotDelivered(t *testing.T) {
	path, _ := writeRows(t, 10, "")
	d, err := newDelivery(filetest.Source(t, "", twelveColumns...), []string{path}, Options{})
	require.NoError(t, err)
	require.NoError(t, d.readFile(path, "rows.csv", func([]any, int) error { return nil }))

	later := time.Now().Add(time.Minute)
	require.ErrorIs(t, d.readFile(path, "rows.csv", func([]any, int) error { return os.Chtimes(path, later, later) }), ErrChanged)
}
