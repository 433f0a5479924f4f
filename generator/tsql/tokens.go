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

// IsCode is false for space and comments.
func (t Token) IsCode() bool { return t.Kind != Space && t.Kind != CommentText }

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
		if token.IsCode() {
			code = append(code, token)
		}
	}
	return code
}

func nextToken(s string) (TokenKind, int) {
	switch first, size := utf8.DecodeRuneInString(s); {
	case unicode.IsSpace(first):
		return Space, len(s) - len(strings.TrimLeftFunc(s, unicode.IsSpace))
	case strings.HasPrefix(s, "N'"):
		return enclosed(s, 2, '\'', String)
	case isInWord(first):
		return Word, wordLength(s)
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

func isInWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '@' || r == '#' || r == '$'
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
	end := len(s) - len(strings.TrimLeftFunc(s, isInWord))
	if end > 0 && strings.HasPrefix(s[end-1:], "$(") {
		if found := leadingReference.FindString(s[end-1:]); found != "" {
			end += len(found) - 1
			return end + wordLength(s[end:])
		}
	}
	return end
}
