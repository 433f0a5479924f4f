// Package tsql knows how T-SQL is spelled: names, literals, types, tokens and layout.
// Its string types print themselves escaped, so a template that prints one is safe by default.
package tsql

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// MaxName is the longest identifier SQL Server accepts, in UTF-16 units.
const MaxName = 128

// SQL is text that is already T-SQL.
type SQL string

// F formats T-SQL. Ident, Object and Text arguments arrive escaped under %s.
func F(format string, args ...any) SQL { return SQL(fmt.Sprintf(format, args...)) }

// Join puts sep between pieces of T-SQL.
func Join(parts []SQL, sep string) SQL {
	if len(parts) == 1 {
		return parts[0]
	}
	size := 0
	for _, part := range parts {
		size += len(part) + len(sep)
	}
	var b strings.Builder
	b.Grow(size)
	for i, part := range parts {
		if i > 0 {
			b.WriteString(sep)
		}
		b.WriteString(string(part))
	}
	return SQL(b.String())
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
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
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
	if isPlain(string(t)) {
		return string(Verbatim(string(t)))
	}
	var parts []string
	var run strings.Builder
	flush := func() {
		if run.Len() > 0 {
			parts = append(parts, "N'"+run.String()+"'")
			run.Reset()
		}
	}
	previous := rune(0)
	for _, r := range string(t) {
		switch {
		case r <= 0xFFFF && !unicode.IsPrint(r):
			flush()
			parts = append(parts, fmt.Sprintf("NCHAR(%d)", r))
		case r == '\'':
			run.WriteString("''")
		case r == '(' && previous == '$':
			flush()
			fallthrough
		default:
			run.WriteRune(r)
		}
		previous = r
	}
	flush()
	switch {
	case len(parts) == 0:
		return "N''"
	case len(parts) == 1:
		return parts[0]
	case Length(string(t)) > 4000:
		// Without a max operand, + cuts its result at 4,000 characters.
		parts[0] = "CAST(" + parts[0] + " AS nvarchar(max))"
	}
	return "(" + strings.Join(parts, " + ") + ")"
}

// isPlain reports whether text is printable ASCII without a $.
func isPlain(text string) bool {
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '$' {
			return false
		}
	}
	return true
}

// SQL is the text as an expression.
func (t Text) SQL() SQL { return SQL(t.String()) }

// Comment is text that follows -- and must stay on that line.
type Comment string

func (c Comment) String() string {
	if isPlain(string(c)) && !strings.Contains(string(c), "  ") {
		return strings.TrimSpace(string(c))
	}
	line := strings.Join(strings.FieldsFunc(string(c), func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " ")
	return strings.ReplaceAll(line, "$(", "$ (")
}
