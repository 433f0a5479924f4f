package tsql

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// TokenKind says what a piece of T-SQL text is.
type TokenKind int

// The kinds of token.
const (
	Space TokenKind = iota
	CommentText
	Word   // a keyword, a bare name, a variable or a number
	Quoted // a name in brackets or double quotes
	String
	Symbol
	Unclosed // a string, name or comment that runs to the end of the text
)

// Token is a piece of T-SQL text and its byte offset.
type Token struct {
	Kind   TokenKind
	Text   string
	Offset int
}

// Is reports whether the token is the given keyword or symbol.
func (t Token) Is(text string) bool {
	return (t.Kind == Word || t.Kind == Symbol) && strings.EqualFold(t.Text, text)
}

// IsName reports whether the token is a Word or Quoted.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Quoted }

// Name is the identifier that a Word or Quoted token spells.
func (t Token) Name() string {
	if t.Kind != Quoted {
		return t.Text
	}
	closer := t.Text[len(t.Text)-1:]
	return strings.ReplaceAll(t.Text[1:len(t.Text)-1], closer+closer, closer)
}

// Tokens splits T-SQL so that the tokens' texts add up to sql again.
func Tokens(sql string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for offset := 0; offset < len(sql); {
			kind, size := nextToken(sql[offset:])
			if !yield(Token{kind, sql[offset : offset+size], offset}) {
				return
			}
			offset += size
		}
	}
}

// Code is the tokens of sql without space and comments.
func Code(sql string) []Token {
	var code []Token
	for token := range Tokens(sql) {
		if token.Kind != Space && token.Kind != CommentText {
			code = append(code, token)
		}
	}
	return code
}

// nextToken reads ASCII by table: generating reads hundreds of megabytes of SQL for a large project.
func nextToken(s string) (TokenKind, int) {
	kind, size := asciiKinds[s[0]], 1
	if s[0] >= utf8.RuneSelf {
		kind, size = firstKind(s)
	}
	switch {
	case kind == Space:
		return Space, span(s, Space)
	case kind == Word && !strings.HasPrefix(s, "N'"):
		return Word, wordLength(s)
	case kind == Word:
		return enclosed(s, 2, '\'', String)
	case s[0] == '[':
		return enclosed(s, 1, ']', Quoted)
	case s[0] == '\'':
		return enclosed(s, 1, '\'', String)
	case s[0] == '"':
		return enclosed(s, 1, '"', Quoted)
	case strings.HasPrefix(s, "--"):
		comment, _, _ := strings.Cut(s, "\n")
		return CommentText, len(comment)
	case strings.HasPrefix(s, "/*"):
		return blockComment(s)
	default:
		return Symbol, size
	}
}

// firstKind says whether the first character of s is Space, part of a Word or a Symbol, and gives its size.
func firstKind(s string) (TokenKind, int) {
	switch r, size := utf8.DecodeRuneInString(s); {
	case unicode.IsSpace(r):
		return Space, size
	case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_@#$", r):
		return Word, size
	default:
		return Symbol, size
	}
}

// asciiKinds is firstKind for each byte. One that is not ASCII counts as a Symbol.
var asciiKinds = func() (kinds [256]TokenKind) {
	for b := range kinds {
		kinds[b], _ = firstKind(string([]byte{byte(b)}))
	}
	return kinds
}()

// span is the number of bytes at the start of s whose characters are of a kind, Space or Word.
func span(s string, kind TokenKind) (end int) {
	for {
		for end < len(s) && asciiKinds[s[end]] == kind {
			end++
		}
		if end == len(s) || s[end] < utf8.RuneSelf {
			return end
		}
		next, size := firstKind(s[end:])
		if next != kind {
			return end
		}
		end += size
	}
}

func enclosed(s string, start int, closer byte, kind TokenKind) (TokenKind, int) {
	for i := start; i < len(s); i++ {
		if s[i] != closer {
			continue
		}
		if i+1 == len(s) || s[i+1] != closer {
			return kind, i + 1
		}
		i++
	}
	return Unclosed, len(s)
}

func blockComment(s string) (TokenKind, int) {
	depth := 0
	for i := 0; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
			if depth == 0 {
				return CommentText, i + 1
			}
		}
	}
	return Unclosed, len(s)
}

// wordLength is the length of the word at the start of s. A reference to a variable is part of a word, as in Erp$(Year).
func wordLength(s string) int {
	end := span(s, Word)
	for end < len(s) && s[end] == '(' && s[end-1] == '$' {
		found := leadingReference.FindString(s[end-1:])
		if found == "" {
			break
		}
		end += len(found) - 1
		end += span(s[end:], Word)
	}
	return end
}
