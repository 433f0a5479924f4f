package script

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/tsql"
)

// sqlcmdCommand matches a line that sqlcmd or SSMS may take for one of their own commands.
var sqlcmdCommand = regexp.MustCompile(`^(?i)(:|!!|(go|ed|exit|quit|reset)\b)`)

// literal spells text as an nvarchar expression that is pure ASCII and holds nothing that sqlcmd would act on.
// Unlike tsql.Text it keeps line breaks, so that a diff of the script reads like a diff of the text.
func literal(text string) tsql.SQL {
	var s splicer
	s.Grow(len(text) + len(text)/16)
	s.quote(text)
	s.close()
	switch s.operands {
	case 0:
		return "N''"
	case 1:
		return tsql.SQL(s.String())
	default:
		return tsql.SQL(groupStart + s.String() + ")")
	}
}

const (
	// groupStart has a max operand, without which + cuts its result at 4,000 characters.
	groupStart = "(CAST(N'' AS nvarchar(max)) + "
	// groupSize keeps a long chain of + from exhausting the parser's stack.
	groupSize = 200
)

// splicer writes literals and NCHAR calls joined by +.
type splicer struct {
	strings.Builder
	operands int
	open     bool // a literal awaits its closing quote
}

// isPlain marks the bytes that need no second look, which are nearly all.
var isPlain = func() (plain [256]bool) {
	for b := ' '; b <= '~'; b++ {
		plain[b] = !strings.ContainsRune(`'$\`, b)
	}
	plain['\t'] = true
	return plain
}()

// startsWithCommand reports whether sqlcmd would act on the first line of text.
func startsWithCommand(text string) bool {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	if text == "" || strings.IndexByte(":!gGeEqQrR", text[0]) < 0 {
		return false
	}
	line, _, _ := strings.Cut(text, "\n")
	return sqlcmdCommand.MatchString(line)
}

func (s *splicer) quote(text string) {
	if startsWithCommand(text) {
		s.splice("N''")
	}
	from := 0
	for i := 0; i < len(text); i++ {
		if isPlain[text[i]] {
			continue
		}
		switch b, rest := text[i], text[i+1:]; {
		case b == '\'':
			s.text(text[from : i+1])
			from = i // once more
		case b == '\n' && startsWithCommand(rest):
			s.text(text[from : i+1])
			s.splice("N''")
			from = i + 1
		case b == '$' && strings.HasPrefix(rest, "("), b == '\\' && strings.HasPrefix(rest, "\n"):
			s.text(text[from : i+1])
			s.close()
			from = i + 1
		case b > '~' || b < ' ' && b != '\n':
			r, size := utf8.DecodeRuneInString(text[i:])
			s.text(text[from:i])
			s.splice(nchar(r))
			from = i + size
			i = from - 1
		}
	}
	s.text(text[from:])
}

func (s *splicer) text(plain string) {
	if plain != "" && !s.open {
		s.splice("N'")
		s.open = true
	}
	s.WriteString(plain)
}

func (s *splicer) close() {
	if s.open {
		s.WriteByte('\'')
	}
	s.open = false
}

func (s *splicer) splice(operand string) {
	s.close()
	switch {
	case s.operands == 0:
	case s.operands%groupSize == 0:
		s.WriteString(") + " + groupStart)
	default:
		s.WriteString(" + ")
	}
	s.operands++
	s.WriteString(operand)
}

func nchar(r rune) string {
	if utf16.RuneLen(r) == 1 {
		return fmt.Sprintf("NCHAR(%d)", r)
	}
	// NCHAR takes such a code point only under an _SC collation, and gives NULL under any other.
	high, low := utf16.EncodeRune(r)
	return fmt.Sprintf("COALESCE(NCHAR(%d), NCHAR(%d) + NCHAR(%d))", r, high, low)
}
