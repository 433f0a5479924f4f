package script

import (
	"strings"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/tsql"
)

// ByteOrderMark starts a file to say that it is UTF-8.
const ByteOrderMark = "\uFEFF"

// Clean undoes what an editor or a Windows checkout does to a file: the byte-order mark and CRLF.
func Clean(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, ByteOrderMark), "\r\n", "\n")
}

// Marked puts a byte-order mark before SQL that is not ASCII. Without one, Microsoft's tools read the local code page.
func Marked(text string) string {
	if utf8.RuneCountInString(text) < len(text) {
		return ByteOrderMark + text
	}
	return text
}

// Batches splits a script at the lines that read GO, outside strings, names and comments.
func Batches(script string) []string {
	var batches []string
	start := 0
	cut := func(end int) {
		if batch := strings.TrimSpace(script[start:end]); batch != "" {
			batches = append(batches, batch)
		}
	}
	for token := range tsql.Tokens(script) {
		end := token.Offset + len(token.Text)
		if token.Is("GO") && (token.Offset == 0 || script[token.Offset-1] == '\n') && (end == len(script) || script[end] == '\n') {
			cut(token.Offset)
			start = end
		}
	}
	cut(len(script))
	return batches
}

// Normal is a batch as it is written to a file and sent to the server.
func Normal(batch tsql.SQL) string { return strings.TrimSpace(Clean(string(batch))) }
