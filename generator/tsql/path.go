package tsql

import (
	"errors"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// Path is a name of one to four parts that may lie outside the process's database. A part may be empty, as in db..t.
type Path []Ident

func (p Path) String() string {
	parts := make([]string, len(p))
	for i, part := range p {
		if part != "" {
			parts[i] = part.String()
		}
	}
	return strings.Join(parts, ".")
}

// Plain is the name as a message shows it.
func (p Path) Plain() string {
	return strings.Join(slice.Map(p, func(part Ident) string { return string(part) }), ".")
}

// WithSchema fills in dbo where the name leaves out its schema.
func (p Path) WithSchema() Path {
	if n := len(p); n == 1 || n > 1 && p[n-2] == "" {
		return slices.Concat(p[:max(0, n-2)], Path{"dbo", p[n-1]})
	}
	return p
}

// ParsePath reads a dotted name whose parts may be quoted.
func ParsePath(name string) (Path, error) {
	code := Code(name)
	path, used := ReadPath(code)
	if used == 0 || used != len(code) || len(path) > 4 || path[len(path)-1] == "" {
		return nil, errors.New("write it as schema.table, database.schema.table or server.database.schema.table, " +
			"with [brackets] around a part that has blanks")
	}
	return path, nil
}

// Paths lists the names, dotted or not, that sql mentions. Bare keywords are among them.
func Paths(sql SQL) []Path {
	var paths []Path
	for code := Code(string(sql)); len(code) > 0; {
		path, used := ReadPath(code)
		if used > 0 {
			paths = append(paths, path)
		}
		code = code[max(used, 1):]
	}
	return paths
}

// ReadPath reads the dotted name at the start of code, and says how many tokens that is.
func ReadPath(code []Token) (path Path, used int) {
	isName := func(i int) bool { return i < len(code) && code[i].IsName() }
	if !isName(0) {
		return nil, 0
	}
	path, used = Path{Ident(code[0].Name())}, 1
	for used < len(code) && code[used].Is(".") {
		used++
		part := Ident("")
		if isName(used) {
			part = Ident(code[used].Name())
			used++
		}
		path = append(path, part)
	}
	return path, used
}

// Text is the quoted name as a literal. Unlike a Text, it keeps a reference to a variable in one piece.
func (p Path) Text() SQL { return Verbatim(p.String()) }
