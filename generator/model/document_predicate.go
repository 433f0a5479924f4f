package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// SQL Server checks an XQuery when it creates the procedure. This file finds what would fail the deploy there.

var (
	// xqueryOnSequences take any number of nodes. The last ones are operators and node tests, which look like a call.
	xqueryOnSequences = strings.Fields(`not empty count min max avg sum distinct-values data id true false last position
		text node comment processing-instruction and or div mod eq ne lt le gt ge if then else in return satisfies`)
	// xqueryOnValues take at most one node for each argument.
	xqueryOnValues = strings.Fields(`concat contains substring string-length lower-case upper-case string number
		ceiling floor round local-name namespace-uri`)
	// xqueryOperators take at most one node on each side, unlike =, < and the other general comparisons.
	xqueryOperators = strings.Fields(`eq ne lt le gt ge is + - * div idiv mod`)

	// xqueryToken is an operator or an operand, as collapse leaves it.
	xqueryToken = regexp.MustCompile(`[!<>=]+|[,+]|\x00+|[^\s!<>=,+\x00]+`)
	xqueryCall  = regexp.MustCompile(`(?:(` + xmlName + `):)?(` + xmlName + `)\s*\(`)
	// afterLeaf is a step below an attribute or text.
	afterLeaf = regexp.MustCompile(`(@(?:` + xmlName + `|[*:])+|text\(\))\s*/`)
	// singleValue is an argument, as collapse leaves it, that cannot give two nodes.
	singleValue = regexp.MustCompile(`^(?:\x00*|[-\d.]+|[\pL:-]+\x03|\x03\x01|` + singleStep + `(?:/` + singleStep + `)*)$`)
	innermost   = regexp.MustCompile(`\[[^\[\]()]*\]|\([^\[\]()]*\)`)
	xmlPosition = regexp.MustCompile(`^\[\s*(\d+|last\x03)\s*\]$`)
)

const singleStep = `(?:\.|@` + xmlName + `(?::` + xmlName + `)?|[^/\s]+\x01)`

// checkXQuery looks at a path whose string literals have been blanked.
func checkXQuery(code string) error {
	if leaf := afterLeaf.FindStringSubmatch(xmlPredicate.ReplaceAllString(code, "") + ";" + code); leaf != nil {
		return fmt.Errorf("%s has no children; end the path there", leaf[1])
	}
	if strings.Contains(code, "|") {
		return errors.New("SQL Server's XQuery has no |; use a predicate with the operator or")
	}
	for _, at := range xqueryCall.FindAllStringSubmatchIndex(code, -1) {
		name, isCast := code[at[4]:at[5]], at[2] >= 0 && code[at[2]:at[3]] == "xs"
		switch {
		case slices.Contains(xqueryOnSequences, name) && !isCast:
			continue
		case !slices.Contains(xqueryOnValues, name) && !isCast:
			return fmt.Errorf("SQL Server's XQuery has no %s(); for text it has contains, substring, string-length and concat", name)
		}
		// text() is a node test, not a call, and may return several nodes.
		arguments, _, _ := strings.Cut(collapse(strings.ReplaceAll(code[at[1]:], "text()", "text")), ")")
		for argument := range strings.SplitSeq(arguments, ",") {
			if argument = strings.TrimSpace(argument); !singleValue.MatchString(argument) && !strings.Contains(argument, " ") {
				return fmt.Errorf("SQL Server needs a single node for each argument of %s(); write a path as (a/b)[1]", name)
			}
		}
	}
	return checkOperands(strings.ReplaceAll(code, "text()", "text"))
}

// checkOperands looks into each pair of brackets, where operands and operators take turns.
func checkOperands(code string) error {
	isSingle := func(operand string) bool {
		return operand == "\x03" || operand[0] == '$' || singleValue.MatchString(operand)
	}
	for pair := innermost.FindString(code); pair != ""; pair = innermost.FindString(code) {
		tokens := xqueryToken.FindAllString(pair[1:len(pair)-1], -1)
		for i := 1; i+1 < len(tokens); i += 2 {
			if slices.Contains(xqueryOperators, tokens[i]) && (!isSingle(tokens[i-1]) || !isSingle(tokens[i+1])) {
				return fmt.Errorf("SQL Server needs a single node on each side of %s; write a path as (a/b)[1], or compare with = or <", tokens[i])
			}
		}
		code = strings.Replace(code, pair, collapse(pair), 1)
	}
	return nil
}

// collapse replaces each pair of brackets by one byte: 1 for a position such as [1], 2 for another predicate, 3 for (...).
func collapse(code string) string {
	for innermost.MatchString(code) {
		code = innermost.ReplaceAllStringFunc(code, func(pair string) string {
			switch {
			case pair[0] == '(':
				return "\x03"
			case xmlPosition.MatchString(pair):
				return "\x01"
			}
			return "\x02"
		})
	}
	return code
}
