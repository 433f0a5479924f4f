package generator

import (
	"strings"

	"github.com/etlgen/etlgen/generator/convert"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// masked stands in the error log for a sensitive value.
const masked tsql.SQL = "N'***'"

// rule is what every kind of check reduces to.
type rule struct {
	name     string
	severity model.Severity
	waits    bool // a later run may find the parent that is missing
	columns  []*model.Column
	where    tsql.SQL // true for a bad row
	message  string
}

// head is the columns of #violation from RuleName to Value.
func (r rule) head(alias string) tsql.SQL {
	return text(r.name) + ", '" + tsql.SQL(r.severity) + "', " + bit(r.waits) + ", " + label(r.columns) + ", " + deliveredValue(r.columns, alias)
}

func label(columns []*model.Column) tsql.SQL {
	if len(columns) == 0 {
		return null
	}
	return text(strings.Join(model.Names(columns), ", "))
}

// deliveredValue is what the log shows of some columns.
func deliveredValue(columns []*model.Column, alias string) tsql.SQL {
	var values []tsql.SQL
	for _, c := range columns {
		for _, name := range c.Inputs() {
			values = append(values, unlessSensitive(c, input{name: name}.delivered().Of(alias)))
		}
	}
	return sideBySide(values)
}

func unlessSensitive(c *model.Column, value tsql.SQL) tsql.SQL {
	if c.Masked {
		return masked
	}
	return value
}

func sideBySide(values []tsql.SQL) tsql.SQL {
	switch len(values) {
	case 0:
		return null
	case 1:
		return values[0]
	}
	return "CONCAT(" + tsql.Join(values, ", N' | ', ") + ")"
}

func deliveredInputs(c *model.Column, alias string) []tsql.SQL {
	return each(c.Inputs(), func(name tsql.Ident) tsql.SQL { return input{name: name}.delivered().Of(alias) })
}

// valueFaults are the ways in which a column can fail to get its value.
func valueFaults(c *model.Column, alias string) []rule {
	var rules []rule
	add := func(name string, waits bool, where tsql.SQL, message string) {
		rules = append(rules, rule{name, model.Error, waits, []*model.Column{c}, where, message})
	}
	raw := c.Delivered().Of(alias)
	if isSelf(c) {
		add("resolve", false, c.ParentKey().Of(alias)+" IS NULL AND "+given(deliveredInputs(c, alias)), "This is no key of "+c.Resolve.Target.ID()+".")
		return rules
	}
	if r := c.Resolve; r != nil {
		raw = c.Found().Of(alias)
		add(resolveRule(c), true, c.Matches().Of(alias)+" IS NULL AND "+given(deliveredInputs(c, alias)), searched(r)+" has no match for this value.")
		add(resolveRule(c), true, c.Matches().Of(alias)+" > 1", searched(r)+" has more than one match for this value.")
	}
	for _, f := range reading(c).Faults(raw, c.Ident().Of(alias)) {
		add(f.Rule, false, f.Where, f.Message)
	}
	return rules
}

// columnRules are all rules that judge one value of the row under a table alias.
func columnRules(c *model.Column, alias string) []rule {
	rules := valueFaults(c, alias)
	add := func(name string, where tsql.SQL, message string) {
		rules = append(rules, rule{name, c.Severity, false, []*model.Column{c}, where, message})
	}
	value := c.Ident().Of(alias)
	if c.Required {
		absent := c.Reading.Absent(c.Delivered().Of(alias))
		if c.Resolve != nil {
			nothingToFind := tsql.Join(each(deliveredInputs(c, alias), code.Absent), " AND ")
			absent = "(" + nothingToFind + " OR " + c.Matches().Of(alias) + " = 1 AND " + reading(c).Absent(c.Found().Of(alias)) + ")"
		}
		add("required", value+" IS NULL AND "+absent, "A value is required.")
		if c.IsKey {
			rules[len(rules)-1].severity = model.Error
		}
	}
	if c.Type.Family() == tsql.Characters && !c.Type.Unicode() {
		value = asUnicode(value)
	}
	if c.Type.Family() == tsql.Characters && c.Type.Padded() {
		value = "RTRIM(" + value + ")"
	}
	if len(c.OneOf) > 0 {
		add("one_of", notOneOf(c, value), "The value must be one of: "+string(tsql.Join(each(c.OneOf, func(v model.Value) tsql.SQL { return tsql.SQL(v.Text) }), ", "))+".")
	}
	if c.Min != nil {
		add("min", value+" < "+c.Min.SQL, "The value must be at least "+c.Min.Text+".")
	}
	if c.Max != nil {
		add("max", value+" > "+c.Max.SQL, "The value must be at most "+c.Max.Text+".")
	}
	if c.Pattern != "" {
		add("pattern", value+" COLLATE "+tsql.Binary+" NOT LIKE "+text(c.Pattern), "The value must match the pattern "+c.Pattern+".")
	}
	if c.Spelling != "" {
		add("spelling", convert.DIN5008(value), "The phone number must follow DIN 5008: the area code without brackets, set off by one blank.")
	}
	return rules
}

// asUnicode must come before a COLLATE, which would take a varchar to another code page and refuses what is no text.
func asUnicode(value tsql.SQL) tsql.SQL { return "CAST(" + value + " AS nvarchar(max))" }

func notOneOf(c *model.Column, value tsql.SQL) tsql.SQL {
	allowed := each(c.OneOf, func(v model.Value) tsql.SQL { return v.SQL })
	switch {
	case c.Type.Family() != tsql.Characters:
	case c.CaseSensitive:
		value += " COLLATE " + tsql.Binary
	default:
		value, allowed = tsql.Fold(value), each(c.OneOf, func(v model.Value) tsql.SQL { return tsql.FoldText(v.Text) })
	}
	return value + " NOT IN (" + tsql.Join(allowed, ", ") + ")"
}
