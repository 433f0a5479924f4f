package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// RawHash identifies a row's text together with the definition under which it is typed. It is NULL without one.
func (y *typing) RawHash() tsql.SQL {
	return tsql.SHA256("@Definition + " + sqltype.JoinedTexts(tsql.Each(y.Inputs, func(in part.Input) tsql.SQL { return in.Name.Of("e") })))
}

// ParentRules are the references, which a skipped row breaks when its parent is deleted.
func (y *typing) ParentRules() []check {
	return checksOf(y.Table, y.rules, func(r rules.Rule) bool { return r.Kind == rules.Reference && r.Name == "references" })
}

// Groupings are the cardinality rules, in which skipped rows count too.
func (y *typing) Groupings() []check {
	return checksOf(y.Table, y.rules, isKind(rules.Cardinality))
}

// VolatileChecks are the user's checks whose result can change although the row has not.
func (y *typing) VolatileChecks() []check {
	return slices.DeleteFunc(checksOf(y.Table, y.rules, isKind(rules.User)), func(c check) bool { return !usersql.IsVolatile(c.Where) })
}
