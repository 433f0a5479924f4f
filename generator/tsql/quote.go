// Package tsql knows how T-SQL is spelled: names, literals, types, tokens and layout.
// Its string types print themselves escaped, so a template that prints one is safe by default.
package tsql

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/slice"
)

// MaxName is the longest identifier SQL Server accepts, in UTF-16 units.
const MaxName = 128

// SQL is text that is already T-SQL.
type SQL string

// F formats T-SQL. Ident, Object and Text arguments arrive escaped under %s.
func F(format string, args ...any) SQL { return SQL(fmt.Sprintf(format, args...)) }

// Join puts sep between pieces of T-SQL.
func Join(parts []SQL, sep string) SQL {
	return SQL(strings.Join(slice.Map(parts, func(part SQL) string { return string(part) }), sep))
}

// Ident is the name of a schema, object, column or alias.
type Ident string

func (i Ident) String() string { return string(i.Of("")) }

// Of qualifies the column with a table alias. An empty alias leaves it unqualified.
func (i Ident) Of(alias string) SQL {
	dot := "."
	if alias == "" {
		dot = ""
	}
	if strings.Contains(string(i), "]") {
		return SQL(alias + dot + `"` + strings.ReplaceAll(string(i), `"`, `""`) + `"`)
	}
	return SQL(alias + dot + "[" + string(i) + "]")
}

// Fit shortens a derived name, such as that of an index, to MaxName and keeps it distinct.
func Fit(name string) Ident {
	if Length(name) <= MaxName {
		return Ident(name)
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("_%x", sum[:4])
	runes := []rune(name)
	for Length(string(runes))+len(suffix) > MaxName {
		runes = runes[:len(runes)-1]
	}
	return Ident(string(runes) + suffix)
}

// Length counts UTF-16 units, as SQL Server does for names and nvarchar.
func Length(s string) int {
	return len(utf16.Encode([]rune(s)))
}

// Object is a two-part name in the process's own database.
type Object struct {
	Schema Ident `json:"schema"`
	Name   Ident `json:"name"`
}

func (o Object) String() string { return o.Schema.String() + "." + o.Name.String() }

// Text is the quoted name as a literal, for OBJECT_ID and the catalog.
func (o Object) Text() Text { return Text(o.String()) }

// Plain is the name as a message shows it.
func (o Object) Plain() string { return string(o.Schema) + "." + string(o.Name) }

// Text is a string value. It prints as an expression: a Unicode literal, or several joined by +
// where sqlcmd would otherwise read a variable or rewrite a line break.
type Text string

func (t Text) String() string {
	parts := Operands(string(t), func(r rune) bool { return r <= 0xFFFF && !unicode.IsPrint(r) })
	switch {
	case len(parts) == 0:
		return "N''"
	case len(parts) == 1:
		return string(parts[0])
	case Length(string(t)) > 4000:
		// Without a max operand, + cuts its result at 4,000 characters.
		parts[0] = AsUnicode(parts[0])
	}
	return "(" + string(Join(parts, " + ")) + ")"
}

// Operands are literals and calls of NCHAR that add up to a text. They cut each $( in two.
func Operands(text string, needsNCHAR func(rune) bool) (operands []SQL) {
	from := 0
	cut := func(end int) {
		if end > from {
			operands, from = append(operands, Verbatim(text[from:end])), end
		}
	}
	for i, r := range text {
		if needsNCHAR(r) {
			cut(i)
			_, size := utf8.DecodeRuneInString(text[i:])
			operands, from = append(operands, nchar(r)), i+size
		} else if r == '(' && i > 0 && text[i-1] == '$' {
			cut(i)
		}
	}
	cut(len(text))
	return operands
}

func nchar(r rune) SQL {
	if utf16.RuneLen(r) == 1 {
		return F("NCHAR(%d)", r)
	}
	// NCHAR takes such a code point only under an _SC collation, and gives NULL under any other.
	high, low := utf16.EncodeRune(r)
	return F("COALESCE(NCHAR(%d), NCHAR(%d) + NCHAR(%d))", r, high, low)
}

// SQL is the text as an expression.
func (t Text) SQL() SQL { return SQL(t.String()) }

// Comment is text that follows -- and must stay on that line.
type Comment string

func (c Comment) String() string {
	line := strings.Join(strings.FieldsFunc(string(c), func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " ")
	return strings.ReplaceAll(line, "$(", "$ (")
}
