// Package parallel spreads work over the machine's processors.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls do for each number from 0 to count-1, and returns the first error.
func For(count int, do func(i int) error) error {
	var next atomic.Int64
	var group errgroup.Group
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				if err := do(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Do runs some tasks side by side, and returns the error of the first in the list that fails.
func Do(tasks ...func() error) error {
	failures := make([]error, len(tasks))
	var group sync.WaitGroup
	for i, task := range tasks {
		group.Go(func() { failures[i] = task() })
	}
	group.Wait()
	return cmp.Or(failures...)
}
