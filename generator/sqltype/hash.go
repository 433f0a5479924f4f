package sqltype

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// The hash encoding is a stored format, described in docs/hashes.md. Changing it makes every stored row look changed.

// KeyHash hashes a business key: its values by position, text folded. It is NULL when a part is NULL.
func KeyHash(key []tsql.Field) tsql.SQL {
	pieces := make([]tsql.SQL, len(key))
	width := 0
	for i, f := range key {
		pieces[i] = familyOf(f.Type).hashText(f, true)
		width += hashWidth(f.Type)
	}
	if width > 4000 {
		pieces = slices.Insert(pieces, 0, emptyMax)
	}
	return tsql.SHA256(tsql.Join(pieces, " + "))
}

// RowHash hashes attributes: each value that is not NULL under its name, in the order of the names.
// So adding or moving a column leaves the hashes of stored rows as they are.
func RowHash(fields []tsql.Field) tsql.SQL {
	tag := func(f tsql.Field) string { return tagEscaper.Replace(strings.ToLower(f.Name)) }
	pieces, width := make([]tsql.SQL, len(fields)), 0
	for i, f := range slices.SortedFunc(slices.Values(fields), func(a, b tsql.Field) int { return strings.Compare(tag(a), tag(b)) }) {
		pieces[i] = tsql.Literal(tag(f)+"=") + " + " + familyOf(f.Type).hashText(f, false)
		width += len(tag(f)) + 1 + hashWidth(f.Type)
	}
	return tsql.SHA256(concat(pieces, width > 4000))
}

// JoinedTexts spells nvarchar(max) values as one text, which differs whenever one of them does. It is not a stored format.
func JoinedTexts(values []tsql.SQL) tsql.SQL {
	var calls []tsql.SQL
	for chunk := range slices.Chunk(values, mostArguments/2) {
		pieces := tsql.Each(chunk, func(v tsql.SQL) tsql.SQL { return tsql.F("ISNULL(DATALENGTH(%s), -1), %[1]s", v) })
		calls = append(calls, "CONCAT_WS(N':',\n    "+tsql.Join(pieces, ",\n    ")+")")
	}
	return tsql.Join(calls, " + ")
}

const mostArguments = 96 // CONCAT takes 254, and 100 on Babelfish

// concat joins texts, one a line, and leaves out the NULLs. Long says that the result may pass 4,000 characters.
func concat(pieces []tsql.SQL, long bool) tsql.SQL {
	if len(pieces) == 0 {
		return "N''"
	}
	first := tsql.SQL("N''")
	if long {
		first = emptyMax
	}
	var calls []tsql.SQL
	for chunk := range slices.Chunk(pieces, mostArguments) {
		if long || len(chunk) == 1 {
			chunk = append([]tsql.SQL{first}, chunk...)
		}
		calls = append(calls, "CONCAT(\n    "+tsql.Join(chunk, ",\n    ")+")")
	}
	return tsql.Join(calls, " + ")
}

const emptyMax tsql.SQL = "CAST(N'' AS nvarchar(max))"

var tagEscaper = strings.NewReplacer("%", "%25", "=", "%3D", ";", "%3B")

// hashWidth bounds the characters that hashText gives for a type.
func hashWidth(t tsql.Type) int {
	if t.Length == tsql.Max {
		return 4001
	}
	return traitsOf(t).hashWidth
}

func plainHashText(value tsql.SQL) tsql.SQL { return "CAST(" + value + " AS nvarchar(41)) + N';'" }
