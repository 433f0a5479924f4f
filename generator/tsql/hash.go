package tsql

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Field is a typed value that goes into a hash.
type Field struct {
	Name          string // tags the value in a row hash
	Value         SQL
	Type          Type
	CaseSensitive bool // of a text key
}

// HashType is the type of every stored hash.
var HashType = MustType("binary(32)")

// TextHash hashes nvarchar(max) values by position, after a salt. Rejected rows store it, so it must not change.
func TextHash(salt SQL, values []SQL) SQL {
	// Joined in groups, so that a wide row is not copied once for each column.
	groups := []SQL{salt}
	for group := range slices.Chunk(values, 12) {
		pieces := Each(group, func(v SQL) SQL { return "ISNULL(CAST(DATALENGTH(" + v + ") AS nvarchar(10)) + N':' + " + v + ", N'-')" })
		groups = append(groups, "(\n    "+Join(pieces, " +\n    ")+")")
	}
	return SHA256(Join(groups, " + "))
}

// SHA256 is the hash of a text, as HashType.
func SHA256(text SQL) SQL { return "CAST(HASHBYTES('SHA2_256', " + text + ") AS binary(32))" }

// Digest is a short hash of what some SQL says. Comments and layout play no part.
func Digest(pieces ...SQL) string {
	var code []byte
	for _, piece := range pieces {
		for token := range Tokens(string(piece)) {
			if token.IsCode() {
				code = append(append(code, token.Text...), 0)
			}
		}
		code = append(code, 1)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(code))
}
