package tsql

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/etlgen/etlgen/generator/slice"
)

// Null is the constant NULL.
const Null SQL = "NULL"

// LongText is the type of delivered text.
var LongText = MustType("nvarchar(max)")

// Each makes one piece of SQL from each item.
func Each[T any](items []T, piece func(T) SQL) []SQL { return slice.Map(items, piece) }

// Qualified spells columns under a table alias, which may be empty.
func Qualified(alias string, columns []Ident) []SQL {
	return Each(columns, func(c Ident) SQL { return c.Of(alias) })
}

// Row is a row of a VALUES clause.
func Row(values ...SQL) SQL { return "(" + Join(values, ", ") + ")" }

// Literal is a text constant.
func Literal(text string) SQL { return Text(text).SQL() }

// Verbatim is one text constant even for a name with a line break. An argument of EXEC cannot be an expression, as Literal may be.
func Verbatim(text string) SQL { return SQL("N'" + strings.ReplaceAll(text, "'", "''") + "'") }

// LiteralOrNull is NULL for empty text.
func LiteralOrNull(text string) SQL {
	if text == "" {
		return Null
	}
	return Literal(text)
}

// Int is an integer constant.
func Int(n int) SQL { return SQL(strconv.Itoa(n)) }

// Flag is 1 or 0.
func Flag(on bool) SQL {
	if on {
		return "1"
	}
	return "0"
}

// AsUnicode must come before a COLLATE, which would take a varchar to another code page and accepts only text.
func AsUnicode(value SQL) SQL { return "CAST(" + value + " AS nvarchar(max))" }

// Binary is the collation under which text compares code unit by code unit, whatever the database's own.
const Binary = "Latin1_General_100_BIN2"

// Fold is the one case folding behind keys, duplicates, references, lookups and hubs.
// It is part of the stored hash format.
func Fold(text SQL) SQL {
	return "LOWER(" + text + " COLLATE Latin1_General_CI_AS) COLLATE " + Binary
}

// FoldText is Fold of a constant. Text in ASCII, on which Go and the server agree, is folded here.
func FoldText(text string) SQL {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return Fold(Text(text).SQL())
	}
	return Text(strings.ToLower(text)).SQL()
}
