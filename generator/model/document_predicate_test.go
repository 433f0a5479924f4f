package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestXMLPathsThatSQLServerWouldRefuse(t *testing.T) {
	for path, want := range map[string]string{
		`b[starts-with(@k, "a")]`:                 "has no starts-with()",
		`b[c[normalize-space(.) = "a"]]`:          "has no normalize-space()",
		`b[contains(c,'a')]`:                      "each argument of contains()",
		`b[contains(c/d[1], 'a')]`:                "each argument of contains()",
		`b[contains(text(), 'a')]`:                "each argument of contains()",
		`b[contains(c[@k = 1], 'a')]`:             "each argument of contains()",
		`b[not(string-length(c/@k) > 1)]`:         "each argument of string-length()",
		`b[contains(., lower-case(c))]`:           "each argument of lower-case()",
		`b[xs:int(c) = 1]`:                        "each argument of int()",
		`@k/text()`:                               "@k has no children",
		`@k[. = 1]/b`:                             "@k has no children",
		`a/text()/b`:                              "text() has no children",
		`b[@p:k/c = 1]`:                           "@p:k has no children",
		`b[c | d]`:                                "has no |",
		`b[Code eq 'a']`:                          "each side of eq",
		`b[@k and 'a'ne c/@k]`:                    "each side of ne",
		`b[not(text() lt "a")]`:                   "each side of lt",
		`b[c[d gt 1]]`:                            "each side of gt",
		`b[1 + 2+c = 4]`:                          "each side of +",
		`b[@k = c * 2]`:                           "each side of *",
		`b[c[@k] mod 2 = 1]`:                      "each side of mod",
		`b[@k eq 'a' or . ne "b"]`:                "",
		`b[c[1] eq 'a' and (c/d)[1] le 'b']`:      "",
		`b[(@k + 1) * 2 >= count(c) div 2]`:       "",
		`b[position() mod 2 = 1][last() - 1]`:     "",
		`b[eq = 'c eq d' and * and div/mod != 1]`: "",
		`b[@k]/c`:                                 "",
		`b[@k = "starts-with(@a/b|"]/@k`:          "",
		`b[contains(., 'a,b')][last()]`:           "",
		`b[contains(@k, "a") and (c or d)]`:       "",
		`b[contains((c/d)[1], "a")]/text()`:       "",
		`b[substring(c[1]/@k, 1, 2) = "a"]`:       "",
		`b[contains(text()[1], "a")]`:             "",
		`*[local-name() = "a"]`:                   "",
		`b[contains(lower-case(.), "a")]`:         "",
		`b[count(c) > 1][not(d/e)]`:               "",
	} {
		if _, err := ParseXMLPath(path); want == "" {
			assert.NoError(t, err, path)
		} else {
			assert.ErrorContains(t, err, want, path)
		}
	}
}
