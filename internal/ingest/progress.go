package ingest

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// progress redraws one line on a terminal once a copy has taken a second.
type progress struct {
	terminal    io.Writer // nil: draw nothing
	read, total int64
	due         time.Time
	drawn       int
}

func newProgress(w io.Writer) *progress {
	p := &progress{due: time.Now().Add(time.Second)}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

// Write counts the bytes read.
func (p *progress) Write(b []byte) (int, error) {
	p.read += int64(len(b))
	return len(b), nil
}

func (p *progress) draw(rows int64) {
	if p.terminal == nil || time.Now().Before(p.due) {
		return
	}
	line := fmt.Sprintf("%d rows", rows)
	// Workbooks, zip archives and Parquet files are not read in order, and a pipe has no size.
	if bufferSize < p.read && p.read < p.total {
		line += fmt.Sprintf(", %d%%", 100*p.read/p.total)
	}
	_, _ = fmt.Fprintf(p.terminal, "\r%-*s", p.drawn, line)
	p.drawn, p.due = max(p.drawn, len(line)), time.Now().Add(200*time.Millisecond)
}

func (p *progress) clear() {
	if p.drawn > 0 {
		_, _ = fmt.Fprintf(p.terminal, "\r%s\r", strings.Repeat(" ", p.drawn))
	}
}
