package ingest

import (
	"context"
	"os"
	"time"
)

const (
	stillFor = 3 * time.Second  // a file that has not changed for so long counts as complete
	patience = 30 * time.Second // a run waits no longer for one file
)

// WaitUntilStill waits until nobody has written to a file for a few seconds. It gives up with false.
func WaitUntilStill(ctx context.Context, path string) (bool, error) {
	before, err := os.Stat(path)
	if err != nil {
		return false, err
	}
	// The clock of a file server may be ahead of ours.
	wait := min(stillFor, stillFor-time.Since(before.ModTime()))
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); wait = stillFor {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(wait):
		}
		after, err := os.Stat(path)
		if err != nil || isUnchanged(before, after) {
			return err == nil, err
		}
		before = after
	}
	return false, nil
}
