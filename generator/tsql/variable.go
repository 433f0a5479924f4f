package tsql

import (
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// Variable is the name of a sqlcmd variable. It prints as a reference, such as $(ErpDb), which the deploy replaces.
type Variable string

func (v Variable) String() string { return "$(" + string(v) + ")" }

// Name is the variable's name alone.
func (v Variable) Name() string { return string(v) }

var (
	reference        = regexp.MustCompile(`\$\(([A-Za-z_]\w*)\)`)
	leadingReference = regexp.MustCompile(`^` + reference.String())
)

// Variables lists the variables that a text refers to, whether they are declared or not.
func Variables(text string) []Variable {
	return slice.Map(reference.FindAllStringSubmatch(text, -1), func(match []string) Variable { return Variable(match[1]) })
}

// Values gives variables their values.
type Values map[Variable]string

// Expand replaces the references to the variables that have a value, and leaves any other $( as it is.
func (v Values) Expand(text string) string {
	for variable, value := range v {
		text = strings.ReplaceAll(text, variable.String(), value)
	}
	return text
}
