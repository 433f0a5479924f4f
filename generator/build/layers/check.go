package layers

import (
	"cmp"
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// rulesPerPass keeps a statement small enough to compile quickly.
const rulesPerPass = 120

// checking is the data of a Check procedure, which tests the rows s of T1 or L1.
type checking struct {
	*part.Table
	RulePasses                                   []rulePass
	Groupings, ParentRules, SelfRules, UserRules []check
}

// rulePass is one statement that tests single values.
type rulePass struct {
	Trimmed []tsql.SQL // the select list of t
	Rules   []check
}

// check is a rules.Rule as SQL.
type check struct {
	Table       *model.Table
	Name        string
	Head        tsql.SQL // the columns of #violation from RuleName to Value
	Label       tsql.SQL
	Message     tsql.Text
	Where, Hash tsql.SQL
	Parent      tsql.Object
	ParentID    string
}

func newCheck(t *part.Table, r rules.Rule, row rules.Row) check {
	if r.Kind == rules.User {
		row.Alias = ""
	}
	c := check{Table: t.Table, Name: r.Name, Label: part.ColumnList(r.Columns), Message: tsql.Text(r.Message), Where: r.Where(row)}
	c.Head = tsql.F("%s, '%s', %s, %s, %s",
		tsql.Text(r.Name), r.Severity, tsql.Flag(r.HidesKey(t.Table)), c.Label, deliveredValue(r.Columns, row.Alias))
	if r.Hash != nil {
		c.Hash = r.Hash(row)
	}
	if r.Parent != nil {
		c.Parent, c.ParentID = r.Parent.History(), r.Parent.ID()
	}
	return c
}

func checksOf(t *part.Table, list []rules.Rule, keep func(rules.Rule) bool) (checks []check) {
	for _, r := range list {
		if keep(r) {
			checks = append(checks, newCheck(t, r, rules.Row{Alias: "s"}))
		}
	}
	return checks
}

func isKind(kind rules.Kind) func(rules.Rule) bool {
	return func(r rules.Rule) bool { return r.Kind == kind }
}

// needsOtherParent picks the references to other tables that reject a row.
func needsOtherParent(t *part.Table) func(rules.Rule) bool {
	return func(r rules.Rule) bool {
		return r.Kind == rules.Reference && r.Parent != t.Table && r.Severity == model.Error
	}
}

func newChecking(t *part.Table, list []rules.Rule) checking {
	k := checking{
		Table:       t,
		Groupings:   checksOf(t, list, isKind(rules.Cardinality)),
		ParentRules: checksOf(t, list, func(r rules.Rule) bool { return r.Kind == rules.Reference && r.Parent != t.Table }),
		SelfRules:   checksOf(t, list, func(r rules.Rule) bool { return r.Parent == t.Table }),
		UserRules:   checksOf(t, list, isKind(rules.User)),
	}
	ofColumns := slices.DeleteFunc(slices.Clone(list), func(r rules.Rule) bool { return !r.IsOfColumn() })
	for chunk := range slices.Chunk(ofColumns, rulesPerPass) {
		k.RulePasses = append(k.RulePasses, newRulePass(t, chunk))
	}
	return k
}

func newRulePass(t *part.Table, list []rules.Rule) (pass rulePass) {
	var trimmed []tsql.Ident
	pass.Rules = make([]check, 0, len(list))
	row := rules.Row{Alias: "s", Trimmed: func(column tsql.Ident) tsql.SQL {
		if !slices.Contains(trimmed, column) {
			trimmed = append(trimmed, column)
			pass.Trimmed = append(pass.Trimmed, sqltype.Delivered(column.Of("s")).Trimmed+" AS "+column.Of(""))
		}
		return column.Of("t")
	}}
	for _, r := range list {
		c := newCheck(t, r, row) // which adds to pass.Trimmed
		pass.Rules = append(pass.Rules, c)
	}
	return pass
}

// deliveredValue is what the log shows of some columns.
func deliveredValue(columns []*model.Column, alias string) tsql.SQL {
	var values []tsql.SQL
	for _, c := range columns {
		for _, name := range c.Inputs() {
			values = append(values, part.LoggedValue(c, model.DeliveredName(name).Of(alias)))
		}
	}
	return part.SideBySide(values)
}

// KeyNames lists, as literals, the columns without which a row cannot be identified.
func (k checking) KeyNames() tsql.SQL {
	return cmp.Or(tsql.Join(tsql.Each(model.Names(slices.Concat(k.Key, k.Scope)), tsql.Literal), ", "), tsql.Null)
}

// KeyValue is the business key of an updated row, as delivered.
func (k checking) KeyValue() tsql.SQL { return deliveredValue(k.Key, "inserted") }

// CaselessKey lists the columns of a source's key in which letter case does not count.
func (k checking) CaselessKey() []*model.Column {
	return model.Where(k.Key, func(c *model.Column) bool { return k.Kind == model.SourceKind && c.Type.IsText() && !c.CaseSensitive })
}

// CaselessValue is their names and their values for the log.
func (k checking) CaselessValue() tsql.SQL {
	return part.ColumnList(k.CaselessKey()) + ", " + deliveredValue(k.CaselessKey(), "s")
}

// FaultValue is what the log shows of the fault f. Its text may hold any column's value.
func (k checking) FaultValue() tsql.SQL {
	if k.SeesSensitive {
		return part.Masked
	}
	return "LEFT(f.[value], 4000)"
}

// LoggedAt is what the error log shows of the time of the change s.
func (k checking) LoggedAt() tsql.SQL { return deliveredValue([]*model.Column{k.Changes.At}, "s") }

// Historizing lets the checks read a delivery as the historization will.
func (k checking) Historizing() historizing { return historizing{k.Table} }
