package tsql

import (
	"slices"
	"strings"
)

// The hash encoding is a stored format, described in docs/hashes.md. Changing it makes every stored row look changed.

// Field is a typed value that goes into a hash.
type Field struct {
	Name          string // tags the value in a row hash
	Value         SQL
	Type          Type
	CaseSensitive bool // of a text key
}

// HashType is the type of every stored hash.
var HashType = MustType("binary(32)")

// KeyHash hashes a business key: its values by position, text folded. It is NULL when a part is NULL.
func KeyHash(key []Field) SQL {
	pieces := make([]SQL, len(key))
	width := 0
	for i, f := range key {
		pieces[i] = encode(f, true)
		width += encodedWidth(f.Type)
	}
	if width > 4000 {
		pieces = slices.Insert(pieces, 0, emptyMax)
	}
	return sha(Join(pieces, " + "))
}

// RowHash hashes attributes: each value that is not NULL under its name, in the order of the names.
// So adding or moving a column leaves the hashes of stored rows as they are.
func RowHash(fields []Field) SQL {
	type tagged struct {
		tag   string
		field Field
	}
	sorted := make([]tagged, len(fields))
	for i, f := range fields {
		sorted[i] = tagged{tagEscaper.Replace(strings.ToLower(f.Name)), f}
	}
	slices.SortFunc(sorted, func(a, b tagged) int { return strings.Compare(a.tag, b.tag) })
	pieces := make([]SQL, len(fields))
	width := 0
	for i, s := range sorted {
		pieces[i] = Text(s.tag+"=").SQL() + " + " + encode(s.field, false)
		width += len(s.tag) + 1 + encodedWidth(s.field.Type)
	}
	return sha(concat(pieces, width > 4000))
}

// TextHash hashes nvarchar(max) values by position, after a salt. It is a cache's key and no stored format.
func TextHash(salt SQL, values []SQL) SQL {
	// Joined in groups, so that a wide row is not copied once for each column.
	groups := []SQL{salt}
	for group := range slices.Chunk(values, 12) {
		pieces := make([]SQL, len(group))
		for i, v := range group {
			pieces[i] = "ISNULL(CAST(DATALENGTH(" + v + ") AS nvarchar(10)) + N':' + " + v + ", N'-')"
		}
		groups = append(groups, "(\n    "+Join(pieces, " +\n    ")+")")
	}
	return sha(Join(groups, " + "))
}

// concat joins texts, one a line, and leaves out the NULLs. Long says that the result may pass 4,000 characters.
func concat(pieces []SQL, long bool) SQL {
	const mostArguments = 96 // CONCAT takes 254, and 100 on Babelfish
	if len(pieces) == 0 {
		return "N''"
	}
	first := SQL("N''")
	if long {
		first = emptyMax
	}
	var calls []SQL
	for chunk := range slices.Chunk(pieces, mostArguments) {
		if long || len(chunk) == 1 {
			chunk = append([]SQL{first}, chunk...)
		}
		calls = append(calls, "CONCAT(\n    "+Join(chunk, ",\n    ")+")")
	}
	return Join(calls, " + ")
}

// Hex spells bytes as 0x and hexadecimal digits, in an nvarchar(max).
// The test is a constant, and true on SQL Server. Babelfish ignores the style, and gives digits only under TRY_CAST.
func Hex(bytes SQL) SQL {
	return "CASE WHEN CONVERT(varchar(4), 0x41, 1) = '0x41' THEN CONVERT(nvarchar(max), " + bytes + ", 1) ELSE TRY_CAST(" + bytes + " AS nvarchar(max)) END"
}

const emptyMax SQL = "CAST(N'' AS nvarchar(max))"

var tagEscaper = strings.NewReplacer("%", "%25", "=", "%3D", ";", "%3B")

func sha(text SQL) SQL { return "CAST(HASHBYTES('SHA2_256', " + text + ") AS binary(32))" }

// encodedWidth bounds the characters that encode gives for a type.
func encodedWidth(t Type) int {
	switch {
	case t.Length == Max:
		return 4001
	case t.Family() == Characters:
		return t.Length + 12
	case t.Family() == Bytes:
		return 2*t.Length + 1
	default:
		return 48
	}
}

// encode spells a value so that it does not depend on the width or scale of its type and ends in a semicolon.
func encode(f Field, key bool) SQL {
	v, t := f.Value, f.Type
	text := func(value SQL) SQL { return "CAST(" + value + " AS nvarchar(41)) + N';'" }
	switch t.Family() {
	case Characters:
		return encodeText(f, key)
	case Decimal:
		if t.Scale == 0 {
			return text("FLOOR(" + v + ")") // Babelfish lets decimal(38,0) keep decimals.
		}
		if strings.HasSuffix(t.Name, "money") {
			v = "CAST(" + v + " AS decimal(19,4))"
		}
		return F("CASE WHEN %[1]s = ROUND(%[1]s, 0, 1) THEN CAST(FLOOR(%[1]s) AS nvarchar(41)) ELSE TRIM(N'0' FROM CAST(%[1]s AS nvarchar(41))) END + N';'", v)
	case Float:
		// Zero may have a sign.
		return "CASE WHEN " + v + " = 0 THEN N'0;' ELSE TRIM(CONVERT(nvarchar(41), CAST(" + v + " AS float), 3)) + N';' END"
	case Time:
		return text("CAST(" + v + " AS time(7))")
	case DateTime:
		if t.Name == "datetime" {
			// Directly, .003 would become .003 or .0033333 by compatibility level.
			v = "CAST(" + v + " AS datetime2(3))"
		}
		return text("CAST(" + v + " AS datetime2(7))")
	case DateTimeOffset:
		if key {
			v = "SWITCHOFFSET(" + v + ", '+00:00')"
		}
		return text("CAST(" + v + " AS datetimeoffset(7))")
	case Bytes:
		return Hex(v) + " + N';'"
	default:
		return text(v)
	}
}

func encodeText(f Field, key bool) SQL {
	v, t := f.Value, f.Type
	if t.Padded() {
		v = "RTRIM(" + v + ")"
	}
	switch {
	case t.Length > 3000 || t.Length == Max && !t.Unicode():
		v = "CAST(" + v + " AS nvarchar(max))"
	case !t.Unicode():
		v = F("CAST(%s AS nvarchar(%d))", v, t.Length)
	}
	length := "CAST(DATALENGTH(" + v + ") AS nvarchar(10))"
	if key && !f.CaseSensitive {
		v = Fold(v)
	} else if key {
		v += " COLLATE " + Binary // as the folded parts beside it have
	}
	return length + " + N':' + " + v + " + N';'"
}
