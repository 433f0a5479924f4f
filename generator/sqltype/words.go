package sqltype

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// words are the spellings of true and false, in lower case.
func (r Reading) words() (truths, falsehoods []string) {
	if len(r.TrueValues)+len(r.FalseValues) == 0 {
		return []string{"1", "true", "yes", "y", "ja", "j", "wahr", "on", "x"}, []string{"0", "false", "no", "n", "nein", "falsch", "off"}
	}
	for _, word := range r.TrueValues {
		truths = append(truths, fold(word))
	}
	for _, word := range r.FalseValues {
		falsehoods = append(falsehoods, fold(word))
	}
	if declared := slices.Concat(truths, falsehoods); r.FromValues && !slices.Contains(declared, "1") && !slices.Contains(declared, "0") {
		return append(truths, "1"), append(falsehoods, "0")
	}
	return truths, falsehoods
}

func fold(word string) string { return strings.ToLower(strings.Trim(word, blanks)) }

func (r Reading) bitOf(text tsql.SQL) []tsql.SQL {
	var lines []tsql.SQL
	truths, falsehoods := r.words()
	for i, words := range [][]string{truths, falsehoods} {
		if len(words) > 0 {
			lines = append(lines, tsql.F("WHEN %s IN %s THEN %d", text, list(words), 1-i))
		}
	}
	return lines
}

// bitShortcuts leaves letter case to a collation, which is exact only among ASCII letters and digits.
func (r Reading) bitShortcuts() []shortcut {
	when, text := tsql.SQL("t NOT LIKE N'%[^0-9A-Za-z]%'"), tsql.SQL("t COLLATE Latin1_General_CI_AS")
	if truths, falsehoods := r.words(); slices.ContainsFunc(slices.Concat(truths, falsehoods), notInName.MatchString) {
		when, text = "t IN "+list(slices.Concat(truths, falsehoods)), "t"
	}
	return []shortcut{{when, "CAST(CASE " + tsql.Join(r.bitOf(text), " ") + " END AS bit)"}}
}

func (r Reading) bitFunction() function {
	f := function{
		steps: []step{trimStep(), {"w", "In lower case.", []column{{"Word", tsql.Fold("s.[Text]")}}}},
		value: "CAST(" + cases(r.bitOf("w.[Word]")...) + " AS bit)",
	}
	if len(r.TrueValues)+len(r.FalseValues) > 0 {
		truths, falsehoods := r.words()
		f.traits = []string{trait(slices.Concat(truths, falsehoods)[0], slices.Concat(truths, []string{""}, falsehoods)...)}
	}
	return f
}

// guid checks the whole shape, because CAST ignores what follows the 36th character.
func guid(text tsql.SQL) shortcut {
	return shortcut{
		tsql.F("%[1]s LIKE N'________-____-____-____-____________' AND %[1]s NOT LIKE N'%%[^-0-9A-Fa-f]%%' AND %[1]s NOT LIKE N'%%-%%-%%-%%-%%-%%'", text),
		"CAST(" + text + " AS uniqueidentifier)",
	}
}

func guidFunction() function {
	bare := guid("g.[Text]")
	return function{
		steps: []step{trimStep(), {"g", "Without braces.", []column{
			{"Text", "CASE WHEN s.[Text] LIKE N'{%}' AND LEN(s.[Text]) = 38 THEN SUBSTRING(s.[Text], 2, 36) ELSE s.[Text] END"},
		}}},
		value: cases("WHEN "+bare.when, "    THEN "+bare.then),
	}
}

func (r Reading) bytesFunction() function {
	fits := tsql.SQL("")
	if r.Type.Length != tsql.Max {
		fits = tsql.F(" AND LEN(h.[Digits]) <= %d", 2*r.Type.Length)
	}
	return function{
		steps: []step{
			{"s", "Without outer blanks.", []column{{"Text", "NULLIF(" + trimmed("d.[Text]") + ", N'')"}}},
			{"h", "Without 0x.", []column{{"Digits", "CASE WHEN s.[Text] LIKE N'0[xX]%' THEN SUBSTRING(s.[Text], 3, LEN(s.[Text])) ELSE s.[Text] END"}}},
		},
		value: cases(
			"WHEN h.[Digits] NOT LIKE N'%[^0-9A-Fa-f]%' AND LEN(h.[Digits]) % 2 = 0"+fits,
			tsql.F("    THEN CONVERT(%s, '0x' + CAST(h.[Digits] AS varchar(max)), 1)", r.Type)),
	}
}
