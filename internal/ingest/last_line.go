package ingest

import "strings"

// LastLine says whether a text file ends with a line end. One that was cut off rarely does.
type LastLine uint8

// The last line of several files is the greatest of theirs.
const (
	LastLineUnknown LastLine = iota // the file is empty, or is not CSV or fixed width
	LastLineEnded
	LastLineUnended
)

// after is the state once more text has been read. The Ctrl-Z with which old programs end a file does not count.
func (l LastLine) after(text string) LastLine {
	switch text = strings.TrimRight(text, "\x1A"); {
	case text == "":
		return l
	case strings.HasSuffix(text, "\n"), strings.HasSuffix(text, "\r"):
		return LastLineEnded
	}
	return LastLineUnended
}
