package sqltype

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// bitFamily is bit.
type bitFamily struct{ plain }

func (bitFamily) traits(tsql.Type) traits {
	return traits{group: tsql.Decimal, hashGroup: tsql.Decimal, hashWidth: shortHash, roundTrips: true}
}

// words are the spellings of true and false, in lower case.
func (r Reading) words() (truths, falsehoods []string) {
	if len(r.TrueValues)+len(r.FalseValues) == 0 {
		return []string{"1", "true", "yes", "y", "ja", "j", "wahr", "on", "x"}, []string{"0", "false", "no", "n", "nein", "falsch", "off"}
	}
	truths, falsehoods = slice.Map(r.TrueValues, fold), slice.Map(r.FalseValues, fold)
	if declared := slices.Concat(truths, falsehoods); r.FromValues && !slices.Contains(declared, "1") && !slices.Contains(declared, "0") {
		return append(truths, "1"), append(falsehoods, "0")
	}
	return truths, falsehoods
}

func fold(word string) string { return strings.ToLower(strings.Trim(word, Blanks)) }

// DefaultTruth reads a lower-case word the way a bit column without true_values or false_values does.
func DefaultTruth(word string) (value, known bool) {
	truths, falsehoods := Reading{}.words()
	value = slices.Contains(truths, word)
	return value, value || slices.Contains(falsehoods, word)
}

func (bitFamily) validate(r Reading) error {
	truths, falsehoods := r.words()
	for _, word := range slices.Concat(truths, falsehoods) {
		switch {
		case word == "":
			return errors.New("true_values or false_values has a blank word, but blank text is always NULL; remove it")
		case tsql.Length(word) > longest:
			return fmt.Errorf("true_values or false_values has a word of more than %d characters; shorten it", longest)
		case slices.Contains(truths, word) && slices.Contains(falsehoods, word):
			return fmt.Errorf("%q is in both true_values and false_values (ignoring letter case); remove it from one", word)
		}
	}
	return nil
}

func (bitFamily) shortForm(r Reading, text tsql.SQL) []branch {
	return r.wordBranches("LOWER("+text+")", isASCII)
}

// isASCII reports whether LOWER gives the same result for the word under every collation.
func isASCII(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r > '~' })
}

func (r Reading) wordBranches(lowered tsql.SQL, keep func(string) bool) (branches []branch) {
	truths, falsehoods := r.words()
	for i, words := range [][]string{truths, falsehoods} {
		if words = slices.DeleteFunc(words, func(word string) bool { return !keep(word) }); len(words) > 0 {
			branches = append(branches, branch{lowered + " IN " + list(words), tsql.Int(1 - i)})
		}
	}
	return branches
}

func (bitFamily) function(r Reading) *Function {
	branches := r.wordBranches("w.[Word]", func(string) bool { return true })
	f := &Function{
		Steps: []Step{trimStep(), {"w", "In lower case.", []Result{{"Word", tsql.Fold("s.[Text]")}}}},
		Value: "CAST(" + cases(tsql.Each(branches, func(b branch) tsql.SQL { return "WHEN " + b.when + " THEN " + b.then })...) + " AS bit)",
	}
	if len(r.TrueValues)+len(r.FalseValues) > 0 {
		truths, falsehoods := r.words()
		f.settings = []string{digest(slices.Concat(truths, falsehoods)[0], slices.Concat(truths, []string{""}, falsehoods)...)}
	}
	return f
}

func (bitFamily) expected(r Reading) string {
	return "one of " + strings.Join(slices.Concat(r.words()), ", ")
}

func (bitFamily) constant(_ tsql.Type, text string) (tsql.SQL, error) {
	if i := slices.Index([]string{"0", "1", "false", "true"}, strings.ToLower(text)); i >= 0 {
		return tsql.Int(i % 2), nil
	}
	return "", errors.New("write true or false")
}

func (bitFamily) unknownToText(declared tsql.Type, value tsql.SQL) tsql.SQL {
	return unknownNumberText(declared, value)
}

func (bitFamily) holds(_, _ tsql.Type) bool { return false }
func (bitFamily) needs(tsql.Type) Needs     { return Needs{} }
