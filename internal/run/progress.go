package run

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/etlgen/etlgen/internal/terminal"
)

// progress shows the running tables, as in "3 of 12: source.Customer".
type progress struct {
	mutex         sync.Mutex
	line          *terminal.Line
	total         int
	started, busy []string
}

// begin shows a table until the returned function is called. A table that runs once for each of its files counts once.
func (p *progress) begin(table string) (end func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !slices.Contains(p.started, table) {
		p.started = append(p.started, table)
	}
	p.busy = append(p.busy, table)
	p.draw()
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.busy = slices.DeleteFunc(p.busy, func(other string) bool { return other == table })
		p.draw()
	}
}

func (p *progress) draw() {
	if len(p.busy) == 0 {
		p.line.Clear()
		return
	}
	p.line.Show(fmt.Sprintf("%d of %d: %s", len(p.started), p.total, terminal.Printable(strings.Join(p.busy, ", "))))
}
