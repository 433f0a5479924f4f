package terminal

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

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
