package ingest

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAFileThatIsWrittenToWhileItIsReadIsNotDelivered(t *testing.T) {
	path, _ := writeRows(t, 10, "")
	d, err := newDelivery(source(t, "", twelveColumns...), []string{path}, Options{})
	require.NoError(t, err)
	require.NoError(t, d.readFile(path, func([]any, int) error { return nil }))

	later := time.Now().Add(time.Minute)
	require.ErrorIs(t, d.readFile(path, func([]any, int) error { return os.Chtimes(path, later, later) }), ErrChanged)
}
