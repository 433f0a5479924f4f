// Package parallel spreads work over the machine's processors.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// For calls do for each number from 0 to count-1, and returns the first error.
func For(count int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
