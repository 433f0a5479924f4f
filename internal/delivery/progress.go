package delivery

import (
	"fmt"
	"io"
	"time"

	"github.com/etlgen/etlgen/internal/terminal"
)

// progress redraws one line on a terminal once a copy has taken a second.
type progress struct {
	line        *terminal.Line
	read, total int64
	due         time.Time
}

func newProgress(w io.Writer) *progress {
	return &progress{line: terminal.NewLine(w), due: time.Now().Add(time.Second)}
}

// Write counts the bytes read.
func (p *progress) Write(b []byte) (int, error) {
	p.read += int64(len(b))
	return len(b), nil
}

func (p *progress) draw(rows int64) {
	if !p.line.IsVisible() || time.Now().Before(p.due) {
		return
	}
	line := fmt.Sprintf("%d rows", rows)
	// Workbooks, zip archives and Parquet files are not read in order, and a pipe has no size.
	if batchBytes < p.read && p.read < p.total {
		line += fmt.Sprintf(", %d%%", 100*p.read/p.total)
	}
	p.line.Show(line)
	p.due = time.Now().Add(200 * time.Millisecond)
}

func (p *progress) clear() { p.line.Clear() }
