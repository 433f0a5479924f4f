package layers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// rulesPerPass keeps a statement small enough to compile quickly.
const rulesPerPass = 120

// checking is the statements that test the rows s of T1 or L1.
type checking struct {
	*part.Table
	RulePasses  [][]tsql.SQL
	ParentRules []parentRule
	SelfRules   []parentRule
	UserRules   []userRule
}

// parentRule requires a live row of Parent with the key Hash, wherever Given holds.
type parentRule struct {
	Head, Message, Given, Hash tsql.SQL
	Parent                     tsql.Object
}

type userRule struct {
	Doing, Head, Message, Where tsql.SQL
}

// grouping bounds the number of rows that share Hash.
type grouping struct {
	Table                              *model.Table
	Label, Head, Message, Hash, Broken tsql.SQL
}

func newChecking(t *part.Table) checking {
	k := checking{Table: t}
	var selects []tsql.SQL
	for _, c := range t.Columns {
		for _, r := range columnRules(c, "s") {
			selects = append(selects, "SELECT "+r.head("s")+", "+tsql.Literal(r.message)+"\n    WHERE "+r.where)
		}
		if c.IsSelfReference() {
			r, key := rule{name: "resolve", severity: model.Error, waits: true, columns: []*model.Column{c}}, c.ParentKey().Of("s")
			k.SelfRules = append(k.SelfRules, parentRule{r.head("s"), noParent(t.Table), key + " IS NOT NULL", key, t.History()})
		}
	}
	k.RulePasses = slices.Collect(slices.Chunk(selects, rulesPerPass))
	for _, reference := range t.References {
		if reference.Parent == t.Table {
			k.SelfRules = append(k.SelfRules, newParentRule(reference))
		} else {
			k.ParentRules = append(k.ParentRules, newParentRule(reference))
		}
	}
	for _, check := range t.Checks {
		r := rule{name: check.Name, severity: check.Severity}
		if check.Column != nil {
			r.columns = []*model.Column{check.Column}
		}
		k.UserRules = append(k.UserRules, userRule{tsql.Literal("the check " + check.Name), r.head(""), tsql.Literal(check.Message), check.Where})
	}
	return k
}

func noParent(parent *model.Table) tsql.SQL {
	return tsql.Literal(parent.ID() + " has no live row with this key.")
}

func newParentRule(reference model.Reference) parentRule {
	key := model.Fields(reference.Columns, "s")
	for i := range key {
		key[i].CaseSensitive = reference.Parent.Key[i].CaseSensitive
	}
	r := rule{name: "references", severity: reference.Severity, waits: true, columns: reference.Columns}
	given := tsql.Join(tsql.Each(key, func(f tsql.Field) tsql.SQL { return f.Value + " IS NOT NULL" }), " AND ")
	return parentRule{r.head("s"), noParent(reference.Parent), given, tsql.KeyHash(key), reference.Parent.History()}
}

// Groupings are the table's cardinality rules.
func (k checking) Groupings() []grouping { return groupings(k.Table) }

// Groupings are the same rules, which skipped rows must keep too.
func (y *typing) Groupings() []grouping { return groupings(y.Table) }

func groupings(t *part.Table) []grouping {
	var all []grouping
	for _, c := range t.Cardinalities {
		broken, allowed := tsql.F("g.[Rows] NOT BETWEEN %d AND %d", c.Min, c.Max), fmt.Sprintf("from %d to %d", c.Min, c.Max)
		switch {
		case c.Min == 0:
			broken, allowed = tsql.F("g.[Rows] > %d", c.Max), fmt.Sprintf("at most %d", c.Max)
		case c.Max == 0:
			broken, allowed = tsql.F("g.[Rows] < %d", c.Min), fmt.Sprintf("at least %d", c.Min)
		}
		r := rule{name: "cardinality", severity: c.Severity, columns: c.Columns}
		all = append(all, grouping{t.Table, label(c.Columns), r.head("s"), tsql.Literal(" rows have this value; there must be " + allowed + "."), tsql.KeyHash(model.Fields(c.Columns, "s")), broken})
	}
	return all
}

// DeliveredNames are the columns of the row s that hold the input.
func (k checking) DeliveredNames() []tsql.SQL {
	return tsql.Each(k.Inputs, func(in part.Input) tsql.SQL { return in.Delivered().Of("s") })
}

// TextHash tells whether two rejected rows were delivered alike.
func (k checking) TextHash() tsql.SQL {
	return tsql.TextHash("N''", append(k.DeliveredNames(), "s.[_Faults]"))
}

// KeyNames lists, as literals, the columns without which a row cannot be identified.
func (k checking) KeyNames() tsql.SQL {
	return cmp.Or(tsql.Join(tsql.Each(model.Names(slices.Concat(k.Key, k.Scope)), tsql.Literal), ", "), tsql.Null)
}

// KeyLabel names the key's columns in the log.
func (k checking) KeyLabel() tsql.SQL { return label(k.Key) }

// KeyValue is the business key of the row s as delivered.
func (k checking) KeyValue() tsql.SQL { return deliveredValue(k.Key, "s") }

// FaultValue is what the log shows of the fault f. Its text may hold any column's value.
func (k checking) FaultValue() tsql.SQL {
	if k.SeesSensitive {
		return part.Masked
	}
	return "LEFT(f.[value], 4000)"
}
