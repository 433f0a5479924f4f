package delivery

import (
	"context"
	"errors"
	"os"
	"time"
)

const (
	stableFor   = 3 * time.Second  // a file that has not changed for so long counts as complete
	longestWait = 30 * time.Second // a run waits no longer for one file
)

// WaitUntilStable waits until a file has not changed for a few seconds. It returns ErrChanged if it gives up.
func WaitUntilStable(ctx context.Context, path string) error {
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	// The clock of a file server may be ahead of ours.
	wait := min(stableFor, stableFor-time.Since(before.ModTime()))
	for deadline := time.Now().Add(longestWait); time.Now().Before(deadline); wait = stableFor {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
		after, err := os.Stat(path)
		if err != nil || isUnchanged(before, after) {
			return err
		}
		before = after
	}
	return ErrChanged
}

// ErrChanged says that a file was written to during its ingest.
var ErrChanged = errors.New("the file changed while it was read, so nothing was delivered")

func isUnchanged(before, after os.FileInfo) bool {
	return before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}
