package terminal

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/etlgen/etlgen/generator/slice"
)

// WriteGrid prints rows of cells in aligned columns and, after an empty line, any remarks.
func WriteGrid(w io.Writer, rows [][]string, remarks ...string) error {
	var text strings.Builder
	grid := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(grid, strings.Join(slice.Map(row, Printable), "\t"))
	}
	if _ = grid.Flush(); remarks != nil { // a builder cannot fail
		fmt.Fprintf(&text, "\n%s\n", strings.Join(slice.Map(remarks, Printable), "\n"))
	}
	_, err := io.WriteString(w, trailingBlanks.ReplaceAllString(text.String(), ""))
	return err
}

var trailingBlanks = regexp.MustCompile(`(?m) +$`)

// Printable keeps a name or value on one line, and in its column of a table.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// Shorten keeps the first characters of a longer text, and ends it with an ellipsis.
func Shorten(text string, characters int) string {
	if runes := []rune(text); len(runes) > characters {
		return string(runes[:characters]) + "…"
	}
	return text
}

// Stdout is where all output goes. It escapes control characters, so that a name or value cannot command the terminal.
func Stdout() io.Writer { return escaper{os.Stdout} }

// Stderr is Stdout for errors.
func Stderr() io.Writer { return escaper{os.Stderr} }

// Printf is fmt.Printf on Stdout.
func Printf(format string, args ...any) { _, _ = fmt.Fprintf(Stdout(), format, args...) }

// Println is fmt.Println on Stdout.
func Println(args ...any) { _, _ = fmt.Fprintln(Stdout(), args...) }

type escaper struct{ to io.Writer }

// control is a control character other than a tab or a line feed.
var control = regexp.MustCompile(`[^\P{Cc}\t\n]`)

// Write spells each one as \u001b, which JSON and TOML read back as the same character.
func (e escaper) Write(text []byte) (int, error) {
	escape := func(character string) string { return fmt.Sprintf(`\u%04x`, []rune(character)[0]) }
	if _, err := io.WriteString(e.to, control.ReplaceAllStringFunc(strings.ReplaceAll(string(text), "\r\n", "\n"), escape)); err != nil {
		return 0, err
	}
	return len(text), nil
}
