package infer

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/etlgen/etlgen/generator/slice"
)

func inline(settings []setting) string {
	return strings.Join(slice.Map(settings, func(s setting) string { return s.key + " = " + s.value }), ", ")
}

func comment(text string) string {
	if text == "" {
		return ""
	}
	return "# " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
}

// goEscapes are the escapes of Go that TOML lacks. An escaped backslash is listed so that it is passed over.
var goEscapes = strings.NewReplacer(`\\`, `\\`, `\a`, `\u0007`, `\v`, `\u000B`, `\x`, `\u00`)

// quote writes a TOML string.
func quote(text string) string {
	return goEscapes.Replace(strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")))
}

// literal writes a TOML string in single quotes if possible, so that backslashes need no escaping.
func literal(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || !unicode.IsPrint(r) }) {
		return quote(text)
	}
	return "'" + text + "'"
}

func quoteList(texts []string) string { return "[" + strings.Join(slice.Map(texts, quote), ", ") + "]" }

var (
	bareKey   = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	plainName = regexp.MustCompile(`^\pL[\pL\pN_]*$`)
)

func bareOrQuoted(key string) string {
	if bareKey.MatchString(key) {
		return key
	}
	return quote(key)
}
