package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

var (
	// declaration matches the one place where deploy.sql shows a variable to sqlcmd.
	declaration = regexp.MustCompile(`(?m)^INSERT #DeployVariable VALUES \(N'\w+', N'\$\(\w+\)'\);$`)
	// plainValue is safe inside a name and inside a literal. deploy.sql has the same test.
	plainValue = regexp.MustCompile(`^\w{1,128}$`)
)

// SetVariables does to the text of deploy.sql what sqlcmd -v does, given settings of the form NAME=VALUE.
// A variable without a setting gets the fallback, unless that is empty. Each value must be a plain name.
func SetVariables(deploy string, settings []string, fallback string) (string, tsql.Values, error) {
	head, _, _ := strings.Cut(deploy, "\nINSERT #DeployStep ")
	declared := tsql.Variables(strings.Join(declaration.FindAllString(head, -1), ""))
	values := tsql.Values{}
	for _, setting := range settings {
		name, value, hasValue := strings.Cut(setting, "=")
		at := slices.IndexFunc(declared, func(v tsql.Variable) bool { return strings.EqualFold(string(v), name) })
		switch {
		case !hasValue:
			return "", nil, fmt.Errorf("write --var as NAME=VALUE, not %q", setting)
		case at < 0:
			return "", nil, fmt.Errorf("--var sets %q, which is not among the project's variables; after adding one, run `etlgen generate`",
				name)
		case values[declared[at]] != "":
			return "", nil, fmt.Errorf("--var sets %s twice", name)
		case !plainValue.MatchString(value):
			return "", nil, fmt.Errorf("the value of %s must be a plain name, of at most 128 of A-Z, a-z, 0-9 and _, not %q", name, value)
		}
		values[declared[at]] = value
	}
	for _, v := range declared {
		if values[v] = cmp.Or(values[v], fallback); values[v] == "" {
			return "", nil, fmt.Errorf("the variable %[1]s has no value; give it one with --var %[1]s=VALUE", string(v))
		}
	}
	return values.Expand(head) + deploy[len(head):], values, nil
}
