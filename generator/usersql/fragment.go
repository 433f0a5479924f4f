// Package usersql reads the little that etlgen must know of the SQL in the metadata. It is not a parser:
// wherever it cannot tell, it gives the answer that is safe for its caller.
package usersql

import (
	"errors"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Predicate validates a WHERE clause and prepares it to be put in brackets inside a generated statement.
func Predicate(text string) (tsql.SQL, error) {
	if code := tsql.Code(text); len(code) > 0 && code[0].Is("WHERE") {
		text = text[code[0].Offset+len("WHERE"):]
	}
	return fragment(text)
}

// fragment checks that text is part of one statement. It drops outer semicolons and a last GO, and
// ends a last -- comment.
func fragment(text string) (tsql.SQL, error) {
	code := tsql.Code(text)
	for len(code) > 0 && (code[len(code)-1].Is(";") || code[len(code)-1].Is("GO")) {
		text, code = text[:code[len(code)-1].Offset], code[:len(code)-1]
	}
	if len(code) > 0 && code[0].Is(";") {
		text, code = text[:code[0].Offset]+text[code[0].Offset+1:], code[1:]
	}
	if len(code) == 0 {
		return "", errors.New("is empty")
	}
	depth := 0
	for _, token := range code {
		depth += nesting(token)
		switch {
		case token.Kind == tsql.Unclosed:
			return "", errors.New("a quote, a [name] or a comment is never closed")
		case token.Is(";") || token.Is("GO"):
			return "", errors.New("must be one piece of SQL, without ; or GO")
		case depth < 0:
			return "", errors.New("a closing bracket has no opening bracket")
		}
	}
	if depth > 0 {
		return "", errors.New("a bracket is never closed")
	}
	var last tsql.Token
	text = strings.TrimSpace(text)
	for last = range tsql.Tokens(text) {
	}
	if last.Kind == tsql.CommentText {
		text += "\n"
	}
	return tsql.SQL(text), nil
}

func nesting(token tsql.Token) int {
	switch {
	case token.Is("("):
		return 1
	case token.Is(")"):
		return -1
	}
	return 0
}

// SplitSelect separates a query's common table expressions from the rest, so that the rest can be appended as one more.
func SplitSelect(text string) (with, query tsql.SQL, err error) {
	sql, err := fragment(text)
	if err != nil {
		return "", "", err
	}
	code := tsql.Code(string(sql))
	if !code[0].Is("WITH") && !code[0].Is("SELECT") && !code[0].Is("(") {
		return "", "", errors.New("must start with SELECT or WITH; a target reads a .sql file with select_file")
	}
	query = sql
	depth, limited, ordered := 0, false, false
	for i, token := range code {
		if depth += nesting(token); depth > 0 {
			continue
		}
		ended := token.Is(")") && i+1 < len(code) && !code[i+1].Is(",") && !code[i+1].Is("AS")
		if code[0].Is("WITH") && with == "" && ended {
			with = sql[:code[0].Offset] + tsql.SQL(strings.TrimSpace(string(sql[code[0].Offset+len("WITH"):token.Offset+1])))
			query = tsql.SQL(strings.TrimLeft(string(sql[token.Offset+1:]), " \t\n"))
		}
		limited = limited || token.Is("TOP") || token.Is("OFFSET")
		ordered = ordered || token.Is("ORDER")
		if token.Is("INTO") || token.Is("OPTION") {
			return "", "", errors.New("cannot have " + strings.ToUpper(token.Text) + ", since it becomes part of a larger statement")
		}
	}
	if ordered && !limited {
		return "", "", errors.New("remove ORDER BY: a table has no order")
	}
	return with, query, nil
}
