package tsql

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// LineWidth is the most characters in a line of generated SQL. Only a literal or a name can make a line longer.
const LineWidth = 160

// Wrap breaks the lines that are longer than LineWidth. It changes nothing but white space and the layout of comments.
func Wrap(sql SQL) SQL {
	var pieces []SQL
	var tokens []Token
	done := 0 // the text before it is in pieces
	for start, end := 0, 0; start < len(sql); start = end + 1 {
		if end = start + lineLength(string(sql[start:])); end-start > LineWidth {
			line := string(sql[start:end])
			code := strings.TrimLeft(line, " \t")
			tokens = slices.AppendSeq(tokens[:0], Tokens(code))
			pieces, done = append(pieces, sql[done:end-len(code)], SQL(wrapLine(code, tokens, line[:len(line)-len(code)]))), end
		}
	}
	return Join(append(pieces, sql[done:]), "")
}

// wrapLine lays out some tokens of code, which follow margin.
func wrapLine(code string, line []Token, margin string) string {
	text := spell(code, line)
	if fits(margin, text) {
		return text
	}
	if len(line) == 1 && strings.HasPrefix(text, "--") {
		return wrapComment(text, margin)
	}
	pieces, fill := splitAtWeakest(line)
	if len(pieces) == 1 {
		return text
	}
	inner := margin + "    "
	var lines []string
	for len(pieces) > 0 {
		// The pieces lie side by side in line, so a longer slice takes in the next one.
		current, taken := pieces[0], 1
		for fill && taken < len(pieces) && fits(margin, spell(code, current[:len(current)+len(pieces[taken])])) {
			current, taken = current[:len(current)+len(pieces[taken])], taken+1
		}
		lines = append(lines, wrapLine(code, current, margin))
		pieces, margin = pieces[taken:], inner
	}
	return strings.Join(lines, "\n"+inner)
}

func wrapComment(comment, margin string) string {
	words := strings.Fields(comment)
	lines := []string{words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; *last == "--" || fits(margin, *last+" "+word) {
			*last += " " + word
		} else {
			lines = append(lines, "-- "+word)
		}
	}
	return strings.Join(lines, "\n"+margin)
}

// fits reports whether no line is too long when text follows margin.
func fits(margin, text string) bool {
	room := LineWidth - len(margin)
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > room && utf8.RuneCountInString(line) > room {
			return false
		}
		room = LineWidth
	}
	return true
}

// spell is the text of some tokens of code that lie side by side.
func spell(code string, tokens []Token) string {
	if len(tokens) == 0 {
		return ""
	}
	last := tokens[len(tokens)-1]
	return strings.TrimSpace(code[tokens[0].Offset : last.Offset+len(last.Text)])
}

// The places where a line may break, from the loosest binding to the tightest.
const (
	beforeClause = iota + 1
	beforeThen
	afterComma
	beforeOr
	beforeAnd
	beforeComparison
	beforePlus
	beforeSuffix
	breakKinds
)

var breakBefore = map[string]int{
	"FROM": beforeClause, "WHERE": beforeClause, "GROUP": beforeClause, "HAVING": beforeClause, "ORDER": beforeClause,
	"WHEN": beforeClause, "ELSE": beforeClause, "THEN": beforeThen, "ON": beforeThen, "OR": beforeOr, "AND": beforeAnd,
	"=": beforeComparison, "<": beforeComparison, ">": beforeComparison, "LIKE": beforeComparison, "+": beforePlus,
	"AS": beforeSuffix, "COLLATE": beforeSuffix,
}

// splitAtWeakest cuts a line at the blanks that are least deep in brackets and, among those, bind loosest.
// Fill says that the pieces are a list, of which several may share a line.
func splitAtWeakest(line []Token) (pieces [][]Token, fill bool) {
	var cuts []int
	depth, weakest, inBetween := 0, 0, false
	for i, token := range line {
		switch {
		case token.Is("("), token.Is("CASE"):
			depth++
		case token.Is(")"), token.Is("END"):
			depth--
		case token.Is("BETWEEN"), token.Is("AND"):
			inBetween = token.Is("BETWEEN")
		}
		if token.Kind != Space || i == 0 || i+1 == len(line) {
			continue
		}
		kind := breakBefore[line[i+1].Text]
		if line[i-1].Is(",") {
			kind = afterComma
		}
		if kind == 0 || kind == beforeAnd && inBetween || line[i+1].Kind == CommentText {
			continue
		}
		strength := depth*breakKinds + kind
		if kind == beforeSuffix {
			strength += len(line) * breakKinds // the last resort, at any depth
		}
		if len(cuts) == 0 || strength < weakest {
			cuts, weakest, fill = nil, strength, kind > beforeThen
		}
		if strength == weakest {
			cuts = append(cuts, i+1)
		}
	}
	start := 0
	for _, cut := range append(cuts, len(line)) {
		pieces, start = append(pieces, line[start:cut]), cut
	}
	return pieces, fill
}
