// Package terminal prints everything that a command says: text, tables and a progress line.
package terminal

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// Line is a line that is drawn again and again. It draws nothing unless its writer is a terminal.
type Line struct {
	file  *os.File
	drawn int
}

// NewLine makes a line at the cursor of w, which may be nil.
func NewLine(w io.Writer) *Line {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &Line{file: file}
	}
	return &Line{}
}

// IsVisible reports whether the writer is a terminal.
func (l *Line) IsVisible() bool { return l.file != nil }

// Show replaces the line's text. It cuts the text at the terminal's edge, since a wrapped line could not be replaced.
func (l *Line) Show(text string) {
	if l.file == nil {
		return
	}
	letters := []rune(Printable(text))
	if width, _, err := term.GetSize(int(l.file.Fd())); err == nil && width > 0 {
		letters = letters[:min(len(letters), width-1)]
	}
	_, _ = fmt.Fprintf(l.file, "\r%-*s", l.drawn, string(letters))
	l.drawn = len(letters)
}

// Clear leaves the cursor at the start of an empty line.
func (l *Line) Clear() {
	if l.drawn > 0 {
		_, _ = fmt.Fprintf(l.file, "\r%*s\r", l.drawn, "")
		l.drawn = 0
	}
}
